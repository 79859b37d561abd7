from regression_pca.cli import main

main()
