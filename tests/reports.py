def value(report, row, column, table="scores"):
    return report.tables[table].rows[row].figures[column].value
