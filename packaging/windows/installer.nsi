; NSIS's recipe for an installer of the bundle. It needs no administrator.
; Usage: makensis -DDIST=FOLDER installer.nsi, where FOLDER is the full path of the one that holds the bundle.

!include LogicLib.nsh

Target amd64-unicode
Name nbexplorer
OutFile "${DIST}/nbexplorer-windows.exe"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\nbexplorer"
AutoCloseWindow true

!define WINDOW "$INSTDIR\nbexplorer-window.exe"
!define PROJECT "Software\Classes\nbexplorer.Project"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\nbexplorer"

; A program that lost its libraries while it was open could no longer save. Windows lets nobody write to one that is.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "nbexplorer is open. Close it, and then choose Retry." /SD IDCANCEL IDRETRY +2
        Quit
    ${Loop}
!macroend

!macro RemoveLibraries
    !insertmacro WaitUntilClosed "${WINDOW}"
    !insertmacro WaitUntilClosed "$INSTDIR\nbexplorer.exe"
    RMDir /r "$INSTDIR\_internal"
!macroend

Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

Section
    !insertmacro RemoveLibraries  ; those of an older version must not mix with the new ones
    SetOutPath "$INSTDIR"
    File /r "${DIST}/nbexplorer/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\nbexplorer.lnk" "${WINDOW}"

    WriteRegStr HKCU "Software\Classes\.nbx" "" "nbexplorer.Project"
    WriteRegStr HKCU "${PROJECT}" "" "nbexplorer project"
    WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "${WINDOW},0"
    WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"${WINDOW}" "%1"'
    WriteRegStr HKCU "${LISTED}" DisplayName nbexplorer
    WriteRegStr HKCU "${LISTED}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
    System::Call "shell32::SHChangeNotify(i 0x8000000, i 0, p 0, p 0)"  ; tells Explorer that a file type has changed

    IfSilent +2
    Exec '"${WINDOW}"'
SectionEnd

; Only what was installed is removed, in case someone has saved work beside it.
Section Uninstall
    !insertmacro RemoveLibraries
    Delete "$INSTDIR\nbexplorer.exe"
    Delete "${WINDOW}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\nbexplorer.lnk"
    DeleteRegKey HKCU "Software\Classes\.nbx"
    DeleteRegKey HKCU "${PROJECT}"
    DeleteRegKey HKCU "${LISTED}"
SectionEnd
