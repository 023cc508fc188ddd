namespace IndexSim.Studies.Sizing;

/// <summary>What may grow until a candidate reaches its breaking point: the values of <see cref="Flip.Of"/>.</summary>
public static class GrowthNames
{
    public const string Rate = "rate";
    public const string WriteShare = "writeShare";
    public const string Data = "data";
}
