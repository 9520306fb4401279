#!/usr/bin/env bash
# Runs the Windows build under Wine: walking, indexing, asking and the window, then the installer.
#
#     installers/under_wine.sh WORK_FOLDER
#
# It needs micromamba, uv, the siglip2 model, scikit-image's photos in .venv, and Debian's wine64,
# xvfb, nsis and g++-mingw-w64-x86-64. llama.cpp is left out, since it cannot be built here.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(realpath -m "$1") stage=$(realpath -m "$1")/stage
packages=$work/packages
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml=' KMP_AFFINITY=disabled
export PHOTOSEEKER_MODELS=Z:${PHOTOSEEKER_MODELS:-$HOME/.local/share/PhotoSeeker/models}
mkdir -p "$work" && cd "$work"

if [ ! -e ready ]; then
    micromamba create -qy --always-copy -p "$work/python" --platform win-64 -c conda-forge python=3.11 pip tk
    # Wine 8 runs no Qt after 6.8.
    grep -v -e ^hnswlib -e ^pyside6 -e ^shiboken6 "$root/photoseeker/setup/locks/app.txt" >wanted.txt
    grep -oE '(torch[a-z]*|pip)==[0-9.]+' "$root/photoseeker/setup/environment.py" >>wanted.txt
    printf '%s==6.8.3\n' pyside6-essentials shiboken6 >>wanted.txt
    uv pip install -q --no-deps --target "$packages" -r wanted.txt --python-version 3.11 \
        --python-platform x86_64-pc-windows-msvc

    # Rust's wheels ask for this function, which Wine 8 has only under its older name.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >random.def
    x86_64-w64-mingw32-ld --dll -e 0 -o python/bcryptprimitives.dll random.def

    # hnswlib has no wheel for Windows, so it is compiled from here.
    python3 -m pip download -q --no-deps --no-binary=hnswlib hnswlib
    uv pip install -q --target tools pybind11
    tar xf hnswlib-*.tar.gz
    x86_64-w64-mingw32-g++-posix -w -O1 -std=c++17 -shared -static -DMS_WIN64 -DNO_MANUAL_VECTORIZATION \
        -Ipython/include -Itools/pybind11/include -I hnswlib-*/hnswlib hnswlib-*/python_bindings/bindings.cpp \
        python/python311.dll -o "$packages/hnswlib.pyd"
    touch ready
fi

# Python under Wine takes only pipes for its streams.
run() { : | xvfb-run -a wine "$@" 2>&1 | cat; }

export WINEPATH="Z:$work/python;Z:$work/python/Library/bin"
samples=$(echo "$root"/.venv/lib/python*/site-packages/skimage/data)
PYTHONPATH="Z:$root;Z:$packages" run python/python.exe -P "Z:$root/installers/windows_trial.py" "Z:$samples"

unset WINEPATH PYTHONPATH
rm -rf "$stage" wheels && mkdir "$stage" && cp -r python "$stage"
python3 -m pip wheel -q --no-deps -w wheels "$root"
PYTHONPATH=$root/installers python3 -c \
    'import build, pathlib, sys; build.fill(*map(pathlib.Path, sys.argv[1:]))' "$stage" wheels
cp "$root/resources/photoseeker.ico" "$stage"
cp wanted.txt "$stage/photoseeker/setup/locks/web.txt"
# Debian's wine64 runs no 32-bit program.
makensis -V1 '-XTarget amd64-unicode' '-XSetCompressor /FINAL zlib' -DVERSION=0 "-DSTAGE=$stage" \
    "-DDIST=$work" "$root/installers/windows.nsi"
run PhotoSeeker-0-setup.exe /S
data=$(echo "$WINEPREFIX"/drive_c/users/"$(id -un)"/AppData/Local)
installed=$data/Programs/PhotoSeeker

# The first launch is fed the packages above, and is given no index.
mkdir -p "$data/PhotoSeeker/runtime/Lib/site-packages"
echo "Z:$packages" >"$data/PhotoSeeker/runtime/Lib/site-packages/fed.pth"
PIP_NO_INDEX=1 run "$installed/python/python.exe" -E -s -B "Z:$installed/first_launch.py" --version |
    grep '^photoseeker '
echo 'ok     the installer and the first launch'
wineserver -w
run "$installed/uninstall.exe" /S "_?=$(winepath -w "$installed")"
[ ! -e "$installed/first_launch.py" ]
[ ! -e "$data/PhotoSeeker/runtime" ]
echo 'ok     uninstalling'
