#!/bin/sh
# Finds what the build needs. It runs from the Makefile, which passes on the compiler and its flags.
#
#   needs.sh flags            print the libraries' flags as make variables
#   needs.sh install NEED...  install those that are missing, with apt
#
# Either way, whatever stays missing is named with its cure, and the exit status is 2.
# shellcheck disable=SC2086  # flags and lists of packages are split on purpose
set -eu

: "${CC:=cc}" "${PKG_CONFIG:=pkg-config}" "${PYTHON:=python3}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The first of the packages that a module or conda provides, or else the first of the system's.
choose_package() {
    system=
    for package; do
        folder=$($PKG_CONFIG --variable=pcfiledir "$package" 2>/dev/null) || continue
        case $folder in
        /usr/lib*) system=${system:-$package} ;;
        *) echo "$package" && return ;;
        esac
    done
    echo "$system"
}

# Sets NAME_CFLAGS and NAME_LIBS, unless the user has set NAME_LIBS. Without a package they are the
# plain linker flags, and the compiler's own search paths must do.
find_library() {
    name=$1 libs=$2 cflags=
    shift 2
    package=$(choose_package "$@")
    if [ -n "$package" ]; then
        cflags=$($PKG_CONFIG --cflags "$package") libs=$($PKG_CONFIG --libs "$package")
    fi
    keep_flags
}

keep_flags() {
    if printenv "${name}_LIBS" >/dev/null; then
        cflags='' libs=$(printenv "${name}_LIBS")
    fi
    cflags=$(printenv "${name}_CFLAGS" || echo "$cflags")
    eval "${name}_CFLAGS=\$cflags ${name}_LIBS=\$libs"
}

# MPI's flags come from its compiler wrapper, which always matches the mpirun beside it.
find_mpi() {
    name=MPI cflags='' libs=''
    shown=$($CC -show 2>/dev/null || ${MPICC:-mpicc} -show 2>/dev/null) || shown=
    for word in $(echo "$shown" | xargs -n 1 2>/dev/null | sed '/^-Xlinker$/{N;s/.*\n/-Wl,/}'); do
        case $word in
        -I*) cflags="$cflags $word" ;;
        -[Ll]* | -Wl,*) libs="$libs $word" ;;
        esac
    done
    keep_flags
    case $MPI_LIBS in *mpich*) flavour=mpich ;; *) flavour=openmpi ;; esac
}

find_all() {
    find_mpi
    find_library HDF5 -lhdf5 "hdf5-$flavour" hdf5
    find_library BLAS -lopenblas openblas flexiblas
    find_library YAML -lyaml yaml-0.1
}

# links HEADER EXPRESSION FLAG...
links() {
    printf '#include <%s>\nint main(void) { return (%s) == 0; }\n' "$1" "$2" >"$scratch/probe.c"
    shift 2
    $CC ${CPPFLAGS-} ${CFLAGS-} ${LDFLAGS-} "$scratch/probe.c" -o "$scratch/probe" "$@"
}

links_hdf5() {
    links hdf5_hl.h "$1" $HDF5_CFLAGS $MPI_CFLAGS -lhdf5_hl $HDF5_LIBS $MPI_LIBS
}

has() {
    case $1 in
    compiler) links stdio.h 'getchar()' ;;
    pkg-config) $PKG_CONFIG --version ;;
    mpi) links mpi.h 'MPI_Init(0, 0)' $MPI_CFLAGS $MPI_LIBS ;;
    mpirun) command -v mpirun ;;
    hdf5) links_hdf5 'H5Pset_fapl_mpio(0, MPI_COMM_WORLD, MPI_INFO_NULL) + H5DSis_scale(0)' ;;
    blas) links cblas.h 'cblas_sdot(0, 0, 1, 0, 1)' $BLAS_CFLAGS $BLAS_LIBS ;;
    yaml) links yaml.h 'yaml_get_version_string()' $YAML_CFLAGS $YAML_LIBS ;;
    python) $PYTHON -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' ;;
    check) $PKG_CONFIG --exists check ;;
    igraph) $PKG_CONFIG --atleast-version=0.10 igraph ;;
    random123) links Random123/philox.h 1 ;;
    *) command -v "$1" ;;
    esac >"$scratch/$1.log" 2>&1
}

# Sets `debian`, the packages that meet a need, and `cure`, for where there is no apt.
describe() {
    case $1 in
    compiler) debian='gcc libc6-dev' cure='a C compiler: load GCC or Clang, or set CC' ;;
    mpi) debian=libopenmpi-dev cure='MPI: load Open MPI or MPICH, or set MPICC' ;;
    mpirun) debian=openmpi-bin cure='mpirun: load Open MPI or MPICH' ;;
    hdf5)
        debian=libhdf5-$flavour-dev
        cure='parallel HDF5: load an HDF5 module that was built with your MPI (often hdf5-mpi,
    hdf5-parallel or phdf5), or set HDF5_CFLAGS and HDF5_LIBS'
        if links_hdf5 'H5open()' >/dev/null 2>&1; then
            cure="$cure. The HDF5 that was found is serial"
        fi
        ;;
    blas) debian=libopenblas-dev cure='CBLAS: load OpenBLAS or FlexiBLAS, or set BLAS_CFLAGS and BLAS_LIBS' ;;
    yaml) debian=libyaml-dev cure='libyaml: load it, or set YAML_CFLAGS and YAML_LIBS' ;;
    python) debian=python3-venv cure='Python 3.10 or later with venv: load it, or set PYTHON' ;;
    igraph) debian=libigraph-dev cure='igraph 0.10 or later, which the tests compare with' ;;
    random123) debian=librandom123-dev cure='Random123, which the tests compare with' ;;
    *) debian=$1 cure=$1 ;;
    esac
}

find_missing() {
    find_all
    missing='' packages=''
    for need; do
        has "$need" && continue
        describe "$need"
        missing="$missing $need" packages="$packages $debian"
    done
}

install_missing() {
    command -v apt-get >/dev/null || return 0
    sudo=
    [ "$(id -u)" = 0 ] || sudo=$(command -v sudo) || return 0
    echo "Installing what is missing, with ${sudo:+sudo }apt-get:$packages" >&2
    $sudo apt-get update -qq &&
        $sudo env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends $packages
}

refuse_missing() {
    [ -n "$missing" ] || return 0
    echo "coevo needs:"
    for need in $missing; do
        describe "$need"
        echo "  $cure"
        grep -m 1 -E 'error|undefined|cannot find' "$scratch/$need.log" | sed "s|$scratch/||; s/^/    (/; s/$/)/"
    done
    echo "On Debian or Ubuntu, run make setup, or: sudo apt-get install$packages"
    echo "Without root or modules, conda can provide them: see docs/install.md"
    exit 2
} >&2

if [ "$1" = flags ]; then
    find_missing compiler mpi hdf5 blas yaml
    refuse_missing
    # conda's libiconv hides the one in glibc.
    links iconv.h 'iconv_open("", "")' $YAML_CFLAGS 2>/dev/null || YAML_LIBS="$YAML_LIBS -liconv"
    echo "FOUND_CFLAGS :=" $HDF5_CFLAGS $MPI_CFLAGS $BLAS_CFLAGS $YAML_CFLAGS
    echo "FOUND_LIBS := -lhdf5_hl" $HDF5_LIBS $MPI_LIBS $BLAS_LIBS $YAML_LIBS
    echo "MACHINE := $($CC -dumpmachine | cut -d- -f1)"
else
    shift
    find_missing "$@"
    if [ -n "$missing" ] && install_missing; then
        find_missing "$@"
    fi
    refuse_missing
fi
