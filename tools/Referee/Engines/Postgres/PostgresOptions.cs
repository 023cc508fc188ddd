using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>Sorts a scenario's options into those of initdb, of the server, of a table and of an index.</summary>
internal sealed class PostgresOptions
{
    public const int PageSize = 8 * Size.KiB;

    // Any other parameter could name a file, a program or an address outside the case's folder.
    private static readonly string[] ServerPrefixes =
    [
        "autovacuum",
        "backend_flush_after",
        "bgwriter_",
        "checkpoint_",
        "commit_",
        "default_toast_compression",
        "fsync",
        "full_page_writes",
        "maintenance_work_mem",
        "max_wal_size",
        "min_wal_size",
        "shared_buffers",
        "synchronous_commit",
        "vacuum_",
        "wal_",
    ];

    // These are not parameters of a running server.
    private static readonly string[] OtherOptions =
    [
        "autovacuum_enabled",
        "data_checksums",
        "deduplicate_items",
        "fillfactor",
        "wal_segment_size",
    ];

    private readonly RealCase _case;
    private readonly Dictionary<string, string> _options;

    public PostgresOptions(RealCase realCase)
    {
        _case = realCase;
        _options = realCase.Options.Members.ToDictionary(one => one.Key.ToLowerInvariant(), one => one.Value.Text);
        foreach (string name in _options.Keys.Except(OtherOptions))
        {
            if (!ServerPrefixes.Any(prefix => name.StartsWith(prefix, StringComparison.Ordinal)))
            {
                throw RealCase.Unsupported($"The referee does not pass {name} to PostgreSQL. Remove that option.");
            }
        }
    }

    public IEnumerable<string> OfInitdb
    {
        get
        {
            yield return $"--wal-segsize={Model.Versions.LogSegmentSize / Size.MiB}";
            if (_options.GetValueOrDefault("data_checksums")?.ToLowerInvariant() is "on" or "true" or "yes" or "1")
            {
                yield return "--data-checksums";
            }
        }
    }

    /// <summary>Of two values for one parameter, the later wins.</summary>
    public IEnumerable<string> OfServer =>
        [
            // initdb lowers this default along with the size of a segment.
            "max_wal_size=1GB",
            .. _options.ExceptBy(OtherOptions, option => option.Key).Select(option => $"{option.Key}={option.Value}"),
            .. _case.IsTimed ? [] : WithoutClock,
            $"shared_buffers={_case.CacheBytes / PageSize}",
            $"maintenance_work_mem={Model.Versions.VacuumMemory / Size.KiB}",
        ];

    /// <summary>What only a timer starts is turned off, and the referee starts each vacuum itself.</summary>
    public static IEnumerable<string> WithoutClock =>
        ["bgwriter_lru_maxpages=0", "checkpoint_timeout=1d", "autovacuum=off"];

    public string OfTable => With("fillfactor");

    public string OfIndex => With("deduplicate_items");

    public bool Vacuums => Model.Heap.Vacuum;

    private NonClusteredBTreeSettings Model => (NonClusteredBTreeSettings)_case.Spec.Engine;

    private string With(string name) =>
        _options.TryGetValue(name, out string? value)
            ? $"WITH ({name} = '{value.Replace("'", "''", StringComparison.Ordinal)}')"
            : "";
}
