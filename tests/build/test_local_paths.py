import nbformat

from stylevote.build.kernels import _without_local_paths


def test_an_executed_notebook_keeps_only_the_last_part_of_each_absolute_path():
    passed = 'source = "/home/ann/a \\"b\\".csv"\nelsewhere = ["+/srv/c.csv", "near/d.csv"]\nlabels = "/x=tie"'
    cell = nbformat.v4.new_code_cell(passed, metadata={"tags": ["injected-parameters"]})
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"papermill": {"duration": 1}})
    kept = 'source = "a \\"b\\".csv"\nelsewhere = ["+c.csv", "near/d.csv"]\nlabels = "/x=tie"'
    assert _without_local_paths("page", notebook).cells[0].source == kept
