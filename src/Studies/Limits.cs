namespace IndexSim.Studies;

/// <summary>Input past these is refused before anything runs. docs/scenarios.md lists them.</summary>
internal static class Limits
{
    /// <summary>At a few seconds a case this is a night's work, and its saved result can still be read.</summary>
    public const int Cases = 10_000;

    /// <summary>Assumed to be more than any scenario needs.</summary>
    public const int Phases = 1000;

    /// <summary>A saved result takes 10 to 20 KiB for each case and phase.</summary>
    public const int ResultFileSize = 512 * Core.Size.MiB;

    /// <summary>Keys are found by a linear search, and a real engine has a few hundred options.</summary>
    public const int KeysInAnObject = 1000;

    /// <summary>Nodes are walked recursively, and a real scenario nests less than ten deep.</summary>
    public const int Nesting = 32;

    /// <summary>The host would stop a case at this many entries, so a larger one is not started.</summary>
    public const double SimulatedEntries = Host.Running.RunLimits.Entries;

    /// <summary>Bytes of data in one case's miniature. A flash map takes a five-hundredth of that.</summary>
    public const double SimulatedBytes = 1e12;

    /// <summary>The simulator's own memory for one case, as estimated before it runs.</summary>
    public const double SimulatorMemory = 16 * Core.Size.GiB;

    /// <summary>The host would stop a case at this many operations, so a longer one is not started.</summary>
    public const double SimulatedOperations = Host.Running.RunLimits.Operations;
}
