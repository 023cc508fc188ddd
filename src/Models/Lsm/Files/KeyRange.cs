namespace IndexSim.Models.Lsm.Files;

/// <summary>The keys from <paramref name="Low"/> to <paramref name="High"/>, both included.</summary>
public readonly record struct KeyRange(long Low, long High)
{
    internal static KeyRange Empty => new(long.MaxValue, -1);

    public bool Meets(KeyRange other) => Low <= other.High && other.Low <= High;

    internal KeyRange Union(KeyRange other) => new(Math.Min(Low, other.Low), Math.Max(High, other.High));
}
