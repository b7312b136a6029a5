@echo off
rem Opens crossling-ner in the browser. The first start fetches uv, Python and the libraries into
rem .venv-start, beside this file; later ones need no network. Arguments go to `annotate`.
setlocal
title crossling-ner
set "UV_INSTALLER=https://astral.sh/uv/0.13.7/install.ps1"

rem Unlike cd, pushd can enter a network folder. Paths are relative from here on, so that no
rem character in the folder's name can be misread.
pushd "%~dp0"
set "PYTHON=.venv-start\python\Scripts\python.exe"
set "PROBLEM=Unpack the zip first: right-click it and choose Extract All. Then start this file from the new folder."
if not exist lite\pyproject.toml goto fail

if not exist %PYTHON% goto set_up
if not exist .venv-start\installed.toml goto set_up
%PYTHON% -c "import filecmp, sys; sys.exit(not filecmp.cmp('lite/pyproject.toml', '.venv-start/installed.toml', False))"
if "%errorlevel%"=="0" goto start

:set_up
echo Setting up crossling-ner. This needs the internet, and takes a few minutes, once.
set "PROBLEM=Setting up failed. Check the internet connection and the free disk space, and start again."
if exist .venv-start\installed.toml del .venv-start\installed.toml
set "UV=.venv-start\uv\uv.exe"
if exist %UV% goto install
set "UV_UNMANAGED_INSTALL=%CD%\.venv-start\uv"
powershell -NoProfile -ExecutionPolicy Bypass -Command "Invoke-RestMethod $env:UV_INSTALLER | Invoke-Expression"
if not exist %UV% goto fail

:install
%UV% venv --quiet --no-project --clear --python 3.12 .venv-start\python
if not "%errorlevel%"=="0" goto fail
%UV% pip install --python %PYTHON% --only-binary :all: --requirements lite\pyproject.toml --extra geonames
if not "%errorlevel%"=="0" goto fail
copy /b lite\pyproject.toml .venv-start\installed.toml >nul

:start
set "PROBLEM=crossling-ner has stopped; the lines above say why."
%PYTHON% -m crossling_ner annotate %*
if "%errorlevel%"=="0" exit /b 0

:fail
echo.
echo %PROBLEM%
pause
exit /b 1
