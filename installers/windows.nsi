; Installs for the current user. build.py passes VERSION, STAGE and DIST.
Unicode true
RequestExecutionLevel user
SetCompressor /SOLID lzma
!include MUI2.nsh

Name "PhotoSeeker"
OutFile "${DIST}/PhotoSeeker-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\PhotoSeeker"
!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\PhotoSeeker"
!define MUI_ICON "${STAGE}/photoseeker.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\python\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS '-E -s -B $\"$INSTDIR\first_launch.py$\"'

!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Section
    RMDir /r "$INSTDIR\wheels"
    RMDir /r "$INSTDIR\photoseeker"
    SetOutPath "$INSTDIR"
    File /r "${STAGE}\*"
    CreateShortcut "$SMPROGRAMS\PhotoSeeker.lnk" "$INSTDIR\python\pythonw.exe" \
        '-E -s -B "$INSTDIR\first_launch.py"' "$INSTDIR\photoseeker.ico"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${REGISTRY}" DisplayName "PhotoSeeker"
    WriteRegStr HKCU "${REGISTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTRY}" DisplayIcon "$INSTDIR\photoseeker.ico"
    WriteRegStr HKCU "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; The library, the models and the settings stay.
Section Uninstall
    Delete "$SMPROGRAMS\PhotoSeeker.lnk"
    RMDir /r "$LOCALAPPDATA\PhotoSeeker\runtime"
    RMDir /r "$LOCALAPPDATA\PhotoSeeker\llama"
    RMDir /r "$LOCALAPPDATA\Programs\PhotoSeeker"
    DeleteRegKey HKCU "${REGISTRY}"
SectionEnd
