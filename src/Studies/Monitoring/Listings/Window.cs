namespace IndexSim.Studies.Monitoring.Listings;

/// <summary>The time over which counters rose: between two snapshots of a listing, or up to the only one.</summary>
internal sealed class Window(Listing? first, Listing last, double seconds)
{
    public Listing Last => last;

    public double Seconds => seconds;

    /// <summary>Whether the counters are totals since the server started, or since they were reset.</summary>
    public bool IsSinceStart => first is null;

    public static InputException Restart(Origin origin, string sign) =>
        new(
            origin,
            $"The server restarted between the snapshots, or its counters were reset: {sign}. "
                + "Take two new snapshots while it runs."
        );

    /// <summary>How much a column's total rose each second.</summary>
    public double Rate(string column) => Rise(last.Origin, column, first?.Sum(column), last.Sum(column));

    /// <summary>
    /// For each row of the last snapshot, the rates of its columns. Rows are matched by some columns.
    /// </summary>
    public IEnumerable<(Row Row, Func<string, double> Rate)> Rows(params string[] keys)
    {
        string KeyOf(Row row) => string.Join('\n', keys.Select(key => row[key]));
        ILookup<string, Row> earlier = (first?.Rows ?? []).ToLookup(KeyOf);
        foreach (Row row in last.Rows)
        {
            Row? before = earlier[KeyOf(row)].FirstOrDefault();
            yield return (row, column => Rise(row.Origin, column, before?.Number(column), row.Number(column) ?? 0));
        }
    }

    private double Rise(Origin origin, string column, double? before, double now) =>
        now >= (before ?? 0) ? (now - (before ?? 0)) / seconds : throw Restart(origin, $"{column} fell");
}
