import regression_pca as rp


def test_results_show_as_tables_in_a_notebook(arrests):
    fit = rp.regress(arrests.rename(columns={"Rape": "<b>"}), "Murder ~ `<b>`")
    assert '<th scope="row">&lt;b&gt;</th>' in fit._repr_html_()
    assert '<td class="number">2.480</td>' in rp.pca(arrests)._repr_html_()
    assert "Leave-one-out RMSE" in repr(fit.compare(rp.regress(fit.data, "Murder ~ Assault")))
