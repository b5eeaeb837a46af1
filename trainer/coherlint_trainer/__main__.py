from coherlint_trainer.cli import main

main()
