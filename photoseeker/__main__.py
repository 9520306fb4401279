import sys

from photoseeker.cli.main import main

sys.exit(main())
