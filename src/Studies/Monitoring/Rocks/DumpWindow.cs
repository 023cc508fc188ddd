namespace IndexSim.Studies.Monitoring.Rocks;

/// <summary>The dumps of a database's last run, and the rates from the first of them to the last.</summary>
internal sealed class DumpWindow
{
    private const string CacheFills = "block.cache.bytes.write";

    private readonly List<StatsDump> _dumps;
    private readonly List<StatsDump> _ofRun;

    /// <param name="dumps">One or more, in the LOG's order.</param>
    /// <param name="cache">The size of the block cache, if it is known.</param>
    /// <param name="report">Told of the dumps that are left out.</param>
    public DumpWindow(List<StatsDump> dumps, long? cache, ImportReport report)
    {
        int opened = Enumerable.Range(1, dumps.Count - 1).LastOrDefault(i => dumps[i].Uptime < dumps[i - 1].Uptime);
        if (opened > 0)
        {
            report.Notes.Add(
                $"{dumps[opened].Origin}: The database restarted before this dump, so earlier ones are left out."
            );
        }

        _ofRun = [.. dumps.Skip(opened).DistinctBy(dump => dump.Uptime)];
        List<StatsDump> warm = [.. _ofRun.SkipWhile(dump => dump[CacheFills] < cache)];
        _dumps = warm.Count > 1 ? warm : _ofRun;
        double filledBefore = IsSinceStart ? 0 : _dumps[0][CacheFills];
        double filledSince = Last[CacheFills] - filledBefore;

        // Assumed: fewer misses than this share of the cache are a trickle, and not a cache that is filling.
        const double LeastShareOfCache = 0.01;
        IsCacheFilling = cache - filledBefore > filledSince / 2 && filledSince > LeastShareOfCache * cache;
    }

    public StatsDump Last => _dumps[^1];

    public bool IsSinceStart => _dumps.Count == 1;

    public bool IsCacheFilling { get; }

    public bool HasTickers => _dumps.TrueForAll(dump => dump.Tickers.Count > 0);

    public double Seconds => Math.Max(1, Last.Uptime!.Value - (IsSinceStart ? 0 : _dumps[0].Uptime!.Value));

    /// <summary>Each family as it was last printed.</summary>
    public IEnumerable<(string Name, FamilyStats Stats)> Families =>
        from family in _ofRun.SelectMany(dump => dump.Families)
        group family.Value by family.Key into same
        select (same.Key, same.Last());

    public double Rate(params string[] tickers) =>
        HasTickers ? Math.Max(0, tickers.Sum(name => Last[name] - (IsSinceStart ? 0 : _dumps[0][name]))) / Seconds : 0;

    /// <summary>The totals are rounded to two or three digits, so the intervals are added up in their place.</summary>
    public double Rate(Func<WriteCounts, double> count)
    {
        WriteCounts[] parts = IsSinceStart ? [Last.Total] : [.. _dumps.Skip(1).Select(dump => dump.Interval)];
        return parts.Sum(count) / Math.Max(1, parts.Sum(part => part.Seconds));
    }

    public double Rate(string family, Func<FamilyStats, double> total)
    {
        (double Uptime, double Total)[] seen =
        [
            .. from dump in _dumps
            where dump.Families.ContainsKey(family)
            select (dump.Uptime!.Value, total(dump.Families[family])),
        ];
        return seen switch
        {
            [] => 0,
            [var only] => only.Total / Math.Max(1, only.Uptime),
            [var first, .., var last] => Math.Max(0, last.Total - first.Total) / (last.Uptime - first.Uptime),
        };
    }
}
