@echo off
rem Double-click to set Laidline up, the first time, and to open it.
cd /d "%~dp0"
fc /b requirements.txt .venv\installed.txt >nul 2>&1 && goto run
py -3 -m venv .venv || goto failed
.venv\Scripts\python -m pip install -r requirements.txt || goto failed
copy /y requirements.txt .venv\installed.txt >nul
:run
.venv\Scripts\python -m streamlit run dashboard\Home.py && exit /b
:failed
echo Laidline could not start. It needs Python 3.11 or later, from python.org.
pause
