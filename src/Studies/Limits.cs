namespace IndexSim.Studies;

/// <summary>Input past these is refused before anything runs. docs/scenarios.md lists them.</summary>
internal static class Limits
{
    public const int Cases = 10_000;
    public const int Phases = 1000;

    /// <summary>A saved result takes 10 to 20 KiB for each case and phase.</summary>
    public const int ResultFileSize = 512 * Core.Size.MiB;

    public const int KeysInAnObject = 1000;

    public const int Nesting = 32;

    public const double SimulatedEntries = Host.RunLimits.Entries;

    /// <summary>Bytes of data in one case's miniature. A flash map takes a five-hundredth of that.</summary>
    public const double SimulatedBytes = 1e12;

    /// <summary>The simulator's own memory for one case, as estimated before it runs.</summary>
    public const double SimulatorMemory = 16 * Core.Size.GiB;

    public const double SimulatedOperations = Host.RunLimits.Operations;
}
