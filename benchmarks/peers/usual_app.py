"""A Dash app written the usual way: dcc.Upload, the table kept on the server, and the usual libraries."""

import base64
import io
import sys

import pandas as pd
import plotly.express as px
import statsmodels.api as sm
import waitress
from dash import Dash, Input, Output, dcc, html
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

tables = {}
app = Dash(__name__)
app.layout = html.Div(
    [
        dcc.Upload(html.Button("Open"), id="upload"),
        dcc.Store("name"),
        dcc.Graph(id="fit-plot"),
        dcc.Graph(id="residual-plot"),
        html.Pre(id="coefficients"),
        html.Button("PCA", id="tab-pca"),
        html.Div(dcc.Checklist(["standardise"], ["standardise"], id="switch"), id="standardise"),
        dcc.Graph(id="scree-plot"),
        dcc.Graph(id="biplot"),
    ]
)


@app.callback(Output("name", "data"), Input("upload", "contents"), prevent_initial_call=True)
def load(contents):
    tables["table"] = pd.read_csv(io.BytesIO(base64.b64decode(contents.partition(",")[2]))).select_dtypes("number")
    return "table"


@app.callback(
    [Output("fit-plot", "figure"), Output("residual-plot", "figure"), Output("coefficients", "children")],
    Input("name", "data"),
    prevent_initial_call=True,
)
def regress(name):
    table = tables[name]
    y = table.columns[-1]
    x = table.drop(columns=y).corrwith(table[y]).abs().idxmax()
    rows = table[[x, y]].dropna()
    fit = sm.OLS(rows[y], sm.add_constant(rows[x])).fit()
    ends = [rows[x].min(), rows[x].max()]
    line = px.scatter(rows, x=x, y=y).add_scatter(x=ends, y=fit.predict(sm.add_constant(ends)), mode="lines")
    return line, px.scatter(x=fit.fittedvalues, y=fit.resid), str(fit.summary())


@app.callback(
    [Output("scree-plot", "figure"), Output("biplot", "figure")],
    [Input("switch", "value"), Input("tab-pca", "n_clicks")],
    prevent_initial_call=True,
)
def components(standardise, _):
    x = tables["table"].dropna().to_numpy()
    pca = PCA()
    scores = pca.fit_transform(StandardScaler().fit_transform(x) if standardise else x)
    shares = pca.explained_variance_ratio_
    titles = {"x": f"PC1 ({shares[0]:.3%})", "y": f"PC2 ({shares[1]:.3%})"}
    return px.bar(y=shares), px.scatter(x=scores[:, 0], y=scores[:, 1], labels=titles)


if __name__ == "__main__":
    waitress.serve(app.server, host="127.0.0.1", port=int(sys.argv[1]), recv_bytes=1 << 20)
