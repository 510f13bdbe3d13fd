# All that building and running coevo needs, without root:
#   conda env create -f environment.yml && conda activate coevo && make run
name: coevo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - make
  - pkg-config
  - openmpi
  - hdf5=*=mpi_openmpi_*
  - openblas
  - yaml
  - python>=3.10
  - pip
