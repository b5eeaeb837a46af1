from coherlint.cli import main

main()
