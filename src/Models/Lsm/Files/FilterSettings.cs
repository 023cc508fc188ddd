using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>What an LSM tree's filters hold, and of which kind they are.</summary>
public sealed record FilterSettings
{
    [Setting(
        "From this level on, compactions write ribbon filters, which pass as many absent keys as Bloom filters "
            + "in about 70% of the space. Flushes do too if it is -1. By default there are none.",
        Min = -1,
        Max = 1000
    )]
    public int? RibbonFromLevel { get; init; }

    [Setting("Whether filters hold whole keys. If they hold only prefixes, a get asks about its key's prefix.")]
    public bool WholeKeyFilters { get; init; } = true;

    [Setting(
        "How many adjacent rows share a prefix. By default each row has its own, "
            + "and prefixes take no room beside whole keys.",
        Min = 1,
        Max = 1e9
    )]
    public long? KeysPerPrefix { get; init; }
}
