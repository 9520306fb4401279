"""Wheels for pip to install."""

import zipfile


def wheel(folder, name, version="1", code=""):
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        about = f"{name}-{version}.dist-info"
        files = {f"{name}.py": code, f"{about}/RECORD": ""}
        files[f"{about}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        files[f"{about}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n"
        for inner, text in files.items():
            archive.writestr(zipfile.ZipInfo(inner), text)
    return path
