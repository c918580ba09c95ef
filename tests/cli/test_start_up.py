"""Commands that only talk to a running server start without loading the server."""

import subprocess
import sys


def test_export_apply_and_report_load_neither_the_web_framework_nor_the_database():
    code = (
        "import sys, app.cli.main, app.admin.connection, app.admin.applying, app.runtime.logbook_csv\n"
        "print(sorted({'fastapi', 'sqlalchemy', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
