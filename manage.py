#!/usr/bin/env python
from wsdreview.cli import main

if __name__ == "__main__":
    main()
