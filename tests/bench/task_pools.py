"""task_pools.py POOL SAVER COUNT VALUES PATH: empty tasks on a Python pool, each result saved.

Tasks go out in chunks of a thousand. The parent saves each result as it arrives, as a row of one
HDF5 dataset or appended to a flat file, and syncs once a second. Prints the pool's version.
"""

import os
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

CHUNK = 1000


def task(values, _index):
    return bytes(4 * values)


def through_joblib(function, count):
    import joblib

    print("joblib", joblib.__version__)
    pool = joblib.Parallel(n_jobs=2, batch_size=CHUNK, return_as="generator")
    yield from pool(joblib.delayed(function)(index) for index in range(count))


def through_mpi4py(function, count):
    import mpi4py
    from mpi4py.futures import MPIPoolExecutor

    print("mpi4py.futures", mpi4py.__version__)
    with MPIPoolExecutor() as pool:
        yield from pool.map(function, range(count), chunksize=CHUNK)


def synced(results, flush, descriptor):
    due = time.monotonic() + 1
    for result in results:
        yield result
        if time.monotonic() > due:
            flush()
            os.fdatasync(descriptor)
            due = time.monotonic() + 1
    flush()
    os.fdatasync(descriptor)


def save_hdf5(results, count, values, path):
    import h5py

    with h5py.File(path, "w") as file:
        rows = file.create_dataset("series", (count, values), np.float32).id
        stored, held = rows.get_space(), h5py.h5s.create_simple((values,))
        for index, result in enumerate(synced(results, file.flush, file.id.get_vfd_handle())):
            stored.select_hyperslab((index, 0), (1, values))
            rows.write(held, stored, np.frombuffer(result, np.float32))


def save_flat(results, _count, _values, path):
    with Path(path).open("wb") as file:
        for result in synced(results, file.flush, file.fileno()):
            file.write(result)


if __name__ == "__main__":
    pool = {"joblib": through_joblib, "mpi4py": through_mpi4py}[sys.argv[1]]
    save = {"hdf5": save_hdf5, "flat": save_flat}[sys.argv[2]]
    count, values = map(int, sys.argv[3:5])
    save(pool(partial(task, values), count), count, values, sys.argv[5])
