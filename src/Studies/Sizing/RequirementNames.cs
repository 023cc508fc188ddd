namespace IndexSim.Studies.Sizing;

/// <summary>The values of <see cref="Finding.Name"/> and <see cref="Flip.Fails"/>.</summary>
public static class RequirementNames
{
    public const string Rate = "rate";
    public const string Latency = "latencyP99";
    public const string Life = "life";
    public const string Space = "maxFull";
    public const string SpaceAmp = "maxSpaceAmp";
    public const string Memory = "memory";
}
