"""script.py regress FILE FORMULA, or script.py pca FILE."""

import sys

import pandas as pd

table = pd.read_csv(sys.argv[2])
if sys.argv[1] == "regress":
    import statsmodels.api as sm

    # Arrays are quicker than statsmodels' own formulas, which also overflow the stack at 500 terms.
    response, *predictors = sys.argv[3].replace("~", " ").replace("+", " ").split()
    rows = table[[response, *predictors]].dropna()
    x = pd.get_dummies(rows[predictors], drop_first=True, dtype=float)
    print(sm.OLS(rows[response], sm.add_constant(x)).fit().summary())
else:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    pca = PCA().fit(StandardScaler().fit_transform(table.select_dtypes("number").dropna()))
    print(pca.explained_variance_, pca.components_[:2])
