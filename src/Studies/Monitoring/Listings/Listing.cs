namespace IndexSim.Studies.Monitoring.Listings;

/// <summary>The rows that one query printed, in whatever layout.</summary>
/// <param name="Origin">Where it starts.</param>
/// <param name="Rows">One or more, all with the same columns.</param>
internal sealed record Listing(Origin Origin, IReadOnlyList<Row> Rows)
{
    public bool Has(params string[] columns) => columns.All(Rows[0].Has);

    /// <summary>A column's total, to which an empty cell or an absent column adds nothing.</summary>
    public double Sum(string column) => Rows.Sum(row => row.Number(column) ?? 0);
}
