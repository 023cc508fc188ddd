using System.Text.RegularExpressions;
using IndexSim.Studies.Reading;

namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>Turns a case's options into the server's arguments and a table's options.</summary>
internal sealed partial class MariaDbOptions
{
    private const string MergeThreshold = "merge_threshold";

    // What the preset stands for, where that is not the server's default. A scenario's own options come after these.
    // The default depth suits a pool of gigabytes, and would keep a small one empty.
    private static readonly string[] Assumed = ["--innodb-lru-scan-depth=100"];

    // These keep the server from reading on its own, and its IO within the calls that the referee can delay.
    private static readonly string[] Forced =
    [
        "--innodb-buffer-pool-load-at-startup=OFF",
        "--innodb-buffer-pool-dump-at-shutdown=OFF",
        "--innodb-stats-auto-recalc=OFF",
        "--innodb-file-per-table=ON",
        "--innodb-use-native-aio=OFF",
        "--max-allowed-packet=1G",
    ];

    // These change no count of pages or of log bytes. They keep the server from waiting for the disk, so that its page
    // cleaner ends its work as soon as it can.
    private static readonly string[] NoWaiting =
    [
        "--innodb-flush-log-at-trx-commit=0",
        "--innodb-flush-method=nosync",
        "--innodb-purge-threads=1",
        "--innodb-fast-shutdown=0",
    ];

    // Many threads stand in for native AIO.
    private static readonly string[] ManyThreads = ["--innodb-write-io-threads=64", "--innodb-read-io-threads=64"];

    // In count mode timers never fire. These stop the flushing that the server rations by the second, whose amount
    // would depend on this machine's speed: that for the share of dirty pages, and that for a log which is not yet
    // nearly full.
    private static readonly string[] NoTimedFlushing =
    [
        "--innodb-max-dirty-pages-pct=99.999",
        "--innodb-max-dirty-pages-pct-lwm=0",
        "--innodb-adaptive-flushing=OFF",
        "--innodb-adaptive-flushing-lwm=70",
        "--innodb-io-capacity=100",
    ];

    private static readonly string[] TableOptions = ["row_format", "key_block_size", "page_compressed"];

    private readonly Dictionary<string, string> _given = [];
    private readonly long _poolSize;
    private readonly bool _hasOldPageDelay;
    private readonly bool _isCaptured;

    public MariaDbOptions(RealCase realCase, bool hasOldPageDelay)
    {
        _hasOldPageDelay = hasOldPageDelay;
        _isCaptured = realCase.CaptureFolder is not null;
        _poolSize = realCase.CacheBytes;
        foreach ((string name, Node value) in realCase.Options.Members)
        {
            _given[name.ToLowerInvariant().Replace('-', '_')] = value.Text;
        }

        // The server looks at the device under its folder, which is not the scenario's.
        if (!realCase.Spec.Device.IsRotational())
        {
            _given["innodb_flush_neighbors"] = "0";
        }
    }

    public IEnumerable<string> Timed =>
        [
            .. Assumed,
            .. AssumedBatch(),
            .. ManyThreads,
            $"--performance-schema={(_isCaptured ? "ON" : "OFF")}",
            .. Variables(),
            $"--innodb-buffer-pool-size={_poolSize}",
            .. Forced,
        ];

    public IEnumerable<string> Counted =>
        [
            .. Assumed,
            .. AssumedBatch(),
            .. Variables(),
            .. NoTimedFlushing,
            .. WithoutClock(),
            $"--innodb-buffer-pool-size={_poolSize}",
            .. Forced,
            .. NoWaiting,
        ];

    /// <summary>For the load, which is not measured and so may be quick.</summary>
    public IEnumerable<string> Loader =>
        [.. Counted, "--innodb-buffer-pool-size=512M", "--innodb-log-file-size=512M", "--innodb-doublewrite=OFF"];

    public string Table =>
        $"ENGINE=InnoDB {string.Join(' ', TableOptions.Where(_given.ContainsKey).Select(Assignment))}";

    public string? Comment => _given.ContainsKey(MergeThreshold) ? Assignment(MergeThreshold).ToUpperInvariant() : null;

    [GeneratedRegex(@"^\w+=\w+(\.\w+)?$")]
    private static partial Regex PlainAssignment();

    [GeneratedRegex("(dir|directory|path|filename)$")]
    private static partial Regex NamesPlace();

    // Only InnoDB's variables change what is measured. None may point the server at files outside its folder.
    private IEnumerable<string> Variables() =>
        from name in _given.Keys
        where name.StartsWith("innodb_", StringComparison.Ordinal) && !NamesPlace().IsMatch(name)
        select $"--{Assignment(name)}";

    // The default would write all of a small pool at once. The preset keeps it for a scenario that gives its own depth.
    private IEnumerable<string> AssumedBatch() =>
        _given.ContainsKey("innodb_lru_scan_depth") ? [] : ["--innodb-io-capacity-max=100"];

    // No page is past the delay until OldPageDelay has timed it.
    private IEnumerable<string> WithoutClock() => _hasOldPageDelay ? [$"--innodb-old-blocks-time={uint.MaxValue}"] : [];

    private string Assignment(string name)
    {
        string assignment = $"{name}={_given[name]}";
        return PlainAssignment().IsMatch(assignment)
            ? assignment
            : throw RealCase.Unsupported($"The referee gives MariaDB only words and numbers, and not {assignment}.");
    }
}
