"""script.py regress FILE FORMULA, or script.py pca FILE."""

import sys

import pandas as pd

table = pd.read_csv(sys.argv[2])
if sys.argv[1] == "regress":
    import statsmodels.formula.api as smf

    print(smf.ols(sys.argv[3], table).fit().summary())
else:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    pca = PCA().fit(StandardScaler().fit_transform(table.select_dtypes("number").dropna()))
    print(pca.explained_variance_, pca.components_[:2])
