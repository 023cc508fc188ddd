using static IndexSim.Studies.Options.CostlyOption;

namespace IndexSim.Studies.Options;

/// <summary>PostgreSQL's parameters that change cost, and that the model does not follow.</summary>
internal static class PostgresGaps
{
    private const string UsualPoints = "vacuum pays PostgreSQL 15's default points for each page";
    private const string Bloat = "spaceAmp, writeAmp and throughput";

    public static IReadOnlyList<CostlyOption> All { get; } =
    [
        new("archive_mode", IsOn, "the log is not copied to an archive", "bytesWrittenPerOp and throughput"),
        new("commit_delay", IsOn, "a commit does not wait for others to join it", Spoiled.Speed),
        new("synchronous_standby_names", IsOn, "a commit waits for no standby", Spoiled.Speed),
        new("debug_io_direct", IsOn, "files go through the OS cache, unless directIo is set", Spoiled.Reads),
        new("bgwriter_lru_maxpages", IsNot("0", "100"), "there is no background writer", Spoiled.Writes),
        new("vacuum_cost_page_hit", IsNot("1"), UsualPoints, Bloat),
        new("vacuum_cost_page_miss", IsNot("2"), UsualPoints, Bloat),
        new("vacuum_cost_page_dirty", IsNot("20"), UsualPoints, Bloat),
    ];
}
