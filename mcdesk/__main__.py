"""`python -m mcdesk`."""

from mcdesk.cli.main import main

raise SystemExit(main())
