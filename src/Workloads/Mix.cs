using IndexSim.Core;

namespace IndexSim.Workloads;

public sealed record Mix
{
    [Setting("Read a row.", Unit.Number)]
    public double Get { get; init; }

    [Setting("Look for a key that sorts just after a row's.", Unit.Number)]
    public double GetAbsent { get; init; }

    [Setting("Overwrite a row without reading it, unless secondary indexes need its old fields.", Unit.Number)]
    public double Put { get; init; }

    [Setting("Read a row, then write it.", Unit.Number)]
    public double Update { get; init; }

    [Setting("A get and then an update of the same row, as in YCSB F.", Unit.Number)]
    public double ReadModifyWrite { get; init; }

    [Setting("Add a row: ascending after a sequential load, else random.", Unit.Number)]
    public double Insert { get; init; }

    [Setting("Delete a row, which may be gone already.", Unit.Number)]
    public double Delete { get; init; }

    [Setting("Read scanLength rows in key order.", Unit.Number)]
    public double Scan { get; init; }

    internal double Total => Weights().Sum(kind => kind.Weight);

    /// <summary>The weights scaled to add up to 1, so that 95 and 5 round just as 0.95 and 0.05 do.</summary>
    public Mix AsShares()
    {
        // Shares that add up to 1 on paper may miss it by a few roundings.
        const double Tolerance = 1e-12;
        double total = Total;
        if (total == 0 || Math.Abs(total - 1) < Tolerance)
        {
            return this;
        }

        return new()
        {
            Get = Get / total,
            GetAbsent = GetAbsent / total,
            Put = Put / total,
            Update = Update / total,
            ReadModifyWrite = ReadModifyWrite / total,
            Insert = Insert / total,
            Delete = Delete / total,
            Scan = Scan / total,
        };
    }

    internal (Call Call, double Weight)[] Weights() =>
        [
            (Call.Get, Get),
            (Call.GetAbsent, GetAbsent),
            (Call.Put, Put),
            (Call.Update, Update),
            (Call.ReadModifyWrite, ReadModifyWrite),
            (Call.Insert, Insert),
            (Call.Delete, Delete),
            (Call.Scan, Scan),
        ];
}
