@echo off
rem Double-click to set Laidline up, the first time, and to open it.
rem This checks the computer and finds uv, which brings Python. scripts\start.py does the rest.
setlocal
set "UV_VERSION=0.14.0"
rem A folder that OneDrive syncs refuses the hard links that uv would make.
set "UV_LINK_MODE=copy"

rem A 32-bit program that starts this sees the real processor only in the second variable.
if /i not "%PROCESSOR_ARCHITECTURE%"=="AMD64" if /i not "%PROCESSOR_ARCHITEW6432%"=="AMD64" goto unsupported
rem Unlike cd, pushd also works on a network share.
pushd "%~dp0"
if not exist scripts\start.py goto packed

set "LAIDLINE_UV=uv"
where /q uv && goto run
set "LAIDLINE_UV=%CD%\.uv\uv.exe"
if exist "%LAIDLINE_UV%" goto run
echo Fetching uv, which installs what Laidline needs.
rem Into this folder only: nothing else on the computer is changed.
set "UV_UNMANAGED_INSTALL=%CD%\.uv"
rem Windows PowerShell cannot load its own modules from the path that PowerShell 7 hands down.
set "PSModulePath="
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/%UV_VERSION%/install.ps1 | iex"
if not exist "%LAIDLINE_UV%" goto offline

:run
"%LAIDLINE_UV%" run --python cpython-3.11-windows-x86_64-none --script scripts\start.py || goto failed
popd
exit /b 0

:unsupported
echo Laidline needs 64-bit Windows on an Intel or AMD processor, but a colleague can share theirs with you by a link.
goto failed

:packed
echo Laidline is still inside its zip file, so please right-click that, choose Extract All, and start it from the new folder.
goto failed

:offline
echo Laidline needs the internet the first time, so please connect and try again.

:failed
pause
exit /b 1
