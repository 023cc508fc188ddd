namespace IndexSim.Workloads.Traces;

/// <summary>One operation of a trace, whatever its format. What the line does not state is null.</summary>
internal readonly record struct TraceLine(int Number, Call Call, string Key)
{
    public int? KeySize { get; init; }

    public int? ValueSize { get; init; }

    public int? ScanLength { get; init; }

    /// <summary>How many times in a row the operation occurs.</summary>
    public int Times { get; init; } = 1;

    /// <summary>Whether it is a get that is known to have found nothing.</summary>
    public bool Missed { get; init; }
}
