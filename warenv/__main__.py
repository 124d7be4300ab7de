"""`python -m warenv` is the `warenv` command."""

from warenv.cli.main import main

raise SystemExit(main())
