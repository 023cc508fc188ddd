namespace IndexSim.Studies.Monitoring;

/// <summary>
/// Makes a server's many tables into a few. In a miniature every index still takes a whole page, so hundreds of them
/// would fill its cache. Tables whose bytes are equally hot compete for the cache as one large table would.
/// </summary>
internal static class TableGroups
{
    public const int MostTables = 12;

    private const int KeptApart = MostTables / 2;

    public static IReadOnlyList<ObservedTable> Of(IReadOnlyList<ObservedTable> tables, long cache, bool canJoin)
    {
        // A table that the cache easily holds causes little IO, however busy it is.
        double Load(ObservedTable table) =>
            table.Misses ?? (table.Traffic.Operations * table.Bytes / (table.Bytes + cache));
        ObservedTable[] ranked = [.. tables.OrderByDescending(Load).ThenByDescending(table => table.Bytes)];
        if (ranked.Length <= MostTables || !canJoin)
        {
            return ranked;
        }

        // The others are sorted by heat, and the two nearest neighbours are joined until few groups are left.
        List<(ObservedTable Sum, List<ObservedTable> Members)> groups =
        [
            .. ranked
                .Skip(KeptApart)
                .OrderByDescending(Heat)
                .Select(table => (table, new List<ObservedTable> { table })),
        ];
        while (groups.Count > MostTables - KeptApart)
        {
            int i = Enumerable.Range(0, groups.Count - 1).MinBy(i => Loss(groups[i].Sum, groups[i + 1].Sum));
            List<ObservedTable> members = [.. groups[i].Members, .. groups[i + 1].Members];
            groups[i] = (Join([groups[i].Sum, groups[i + 1].Sum]), members);
            groups.RemoveAt(i + 1);
        }

        return [.. ranked.Take(KeptApart), .. groups.Select(group => Named(group.Members))];
    }

    private static double Heat(ObservedTable table) => table.Traffic.Operations / Math.Max(1, table.Bytes);

    // Ward's measure on the root of heat, which is the error made by giving all the bytes of both one heat.
    private static double Loss(ObservedTable one, ObservedTable other)
    {
        double weight = one.Bytes * other.Bytes / Math.Max(1, one.Bytes + other.Bytes);
        return weight * Math.Pow(Math.Sqrt(Heat(one)) - Math.Sqrt(Heat(other)), 2);
    }

    private static ObservedTable Named(List<ObservedTable> members) =>
        members is [var only]
            ? only
            : Join(members) with
            {
                Name = $"{members.MaxBy(table => table.Bytes)!.Name} and {members.Count - 1} more",
            };

    private static ObservedTable Join(IReadOnlyList<ObservedTable> members)
    {
        double rows = members.Sum(table => table.Rows);
        double Mean(Func<ObservedTable, double> figure) => members.Sum(table => table.Rows * figure(table)) / rows;
        double? MeanIfAny(Func<ObservedTable, double?> figure) =>
            members.Any(table => figure(table) is not null) ? Mean(table => figure(table) ?? 1) : null;
        double? Total(Func<ObservedTable, double?> figure) =>
            members.Any(table => figure(table) is not null) ? members.Sum(figure) : null;

        Traffic traffic = members.Select(table => table.Traffic).Aggregate((sum, next) => sum.Plus(next));
        double meanIndexes = Mean(table => table.Indexes.Count);
        int indexes = (int)Math.Max(Math.Round(meanIndexes), traffic.ByIndex.Searches > 0 ? 1 : 0);
        double indexedBytes = Mean(table => table.Indexes.Sum(index => index.KeySize));
        int indexKeySize = (int)Math.Max(1, Math.Round(indexedBytes / Math.Max(1, indexes)));
        return new ObservedTable("", rows, members.Sum(table => table.Bytes))
        {
            KeySize = (int)Math.Round(Mean(table => table.KeySize)),
            ValueSize = (int)Math.Round(Mean(table => table.ValueSize)),
            Indexes =
            [
                .. Enumerable
                    .Range(1, indexes)
                    .Select(i => new ObservedIndex($"index {i}", indexKeySize, 1.0 / indexes)),
            ],
            Traffic = traffic,
            HeapFill = MeanIfAny(table => table.HeapFill),
            CompressesTo = MeanIfAny(table => table.CompressesTo),
            IndexedUpdates =
                Total(table => table.IndexedUpdates * table.Traffic.Updates) / Math.Max(1e-9, traffic.Updates),
            Misses = Total(table => table.Misses),
            IndexMisses = Total(table => table.IndexMisses),
        };
    }
}
