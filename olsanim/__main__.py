from olsanim.cli import main

main()
