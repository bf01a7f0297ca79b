from clausefunc.cli import main

main()
