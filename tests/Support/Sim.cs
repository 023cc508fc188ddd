using System.Collections.Concurrent;
using IndexSim.Host;

namespace IndexSim.Tests;

/// <summary>Runs scenarios that are written without their outer braces, and with single quotes for double.</summary>
internal static class Sim
{
    private static readonly ConcurrentDictionary<string, bool> Scanners = [];

    /// <summary>
    /// Engines with structures so small that a few thousand writes split, merge, compact and collect many times.
    /// </summary>
    public static string[] TinyEngines { get; } =
    [
        "'type': 'btree-clustered', 'pageSize': 512, 'logSize': '64KiB'",
        "'type': 'btree-clustered', 'pageSize': 1024, 'appendFill': 0.9, 'mergeThreshold': 0.2, "
            + "'cachePolicy': 'midpoint', 'sync': 'commit'",
        "'type': 'btree-nonclustered', 'pageSize': 512, 'cachePolicy': 'clock'",
        "'type': 'innodb', 'pageSize': 1024, 'logSize': '64KiB', 'undoSegments': 2, "
            + "'reservedFrames': 2, 'purgeBatch': 20, 'changeBufferShare': 0.1, "
            + "'readAheadThreshold': 1, 'readAheadPages': 4, 'maxDirtyShare': 0.5",
        "'type': 'innodb', 'pageSize': 1024, 'undoSegments': 2, 'pageCompression': 'lz4', 'compressedPageUnit': 512",
        "'type': 'postgres', 'pageSize': 1024, 'logSize': '256KiB', 'heapFill': 0.8, "
            + "'checkpointInterval': '50ms', 'reservedFrames': 2",
        "'type': 'btree-cow', 'pageSize': 512, 'logSize': '64KiB'",
        "'type': 'btree-cow', 'pageSize': 1024, 'innerPageSize': 512, 'wal': false, "
            + "'checkpointAtCommit': true, 'sync': 'commit', 'cachePolicy': 'clock'",
        "'type': 'wiredtiger', 'pageSize': 2048, 'innerPageSize': 512, 'allocationSize': 512, "
            + "'logSize': '64KiB', 'compression': 'snappy'",
        "'type': 'fractal-tree', 'nodeSize': '2KiB', 'basementSize': 512, 'fanout': 4, 'logSize': '64KiB'",
        "'type': 'tokudb', 'nodeSize': '8KiB', 'basementSize': '1KiB', 'fanout': 6, "
            + "'logSize': '256KiB', 'checkpointInterval': '50ms', 'cleanerRate': 100",
        $"'type': 'lsm-leveled', {TinyLsm}, 'baseLevelSize': '16KiB'",
        $"'type': 'lsm-leveled', {TinyLsm}, 'baseLevelSize': '8KiB', 'dynamicLevels': false, "
            + "'levels': 4, 'bloomOnLastLevel': false, 'sync': 'commit'",
        $"'type': 'lsm-tiered', {TinyLsm}",
        $"'type': 'rocksdb', {TinyLsm}, 'compaction': 'universal', 'compactionThreads': 3, "
            + "'cacheMetadata': true, 'pinL0Metadata': true, 'singleDelete': true",
        $"'type': 'rocksdb', {TinyLsm}, 'baseLevelSize': '4KiB', 'blobFiles': true, "
            + "'blobGc': true, 'blobGcAge': 0.75, 'minBlobSize': 50, "
            + "'filePriority': 'round-robin', 'compactionThreads': 3",
        $"'type': 'rocksdb', {TinyLsm}, 'baseLevelSize': '8KiB', 'bloomBitsPerKey': 5, "
            + "'singleDelete': true, 'filePriority': 'coldest'",
        $"'type': 'myrocks', {TinyLsm}, 'baseLevelSize': '8KiB', 'binlog': true, "
            + "'syncBinlog': true, 'uncompressedLevels': 1, 'merge': 'sibling-heap'",
        "'type': 'innodb', 'pageSize': 2048, 'undoSegments': 2, 'binlog': true, 'options': { 'key_block_size': 1 }",
        $"'type': 'leveldb', {TinyLsm}, 'baseLevelSize': '8KiB', 'maxCompactionSize': '20KiB'",
        $"'type': 'rocksdb', {TinyLsm}, 'compaction': 'universal', 'levels': 4, 'movesRuns': true, "
            + "'bloomBitsPerKey': 6, 'ribbonFromLevel': 0, 'maxLogSize': '8KiB'",
        $"'type': 'rocksdb', {TinyLsm}, 'baseLevelSize': '8KiB', 'fileSizeMultiplier': 2, 'mergesSmallL0': true, "
            + "'bloomBitsPerKey': 6, 'prefixFilters': true, 'wholeKeyFilters': false, 'keysPerPrefix': 4",
        $"'type': 'cassandra', {TinyLsm}, 'minRunSize': '3KiB', 'maxThreshold': 6",
        $"'type': 'lsm-lazy', {TinyLsm}",
        $"'type': 'lsm-lazy', {TinyLsm}, 'runsPerLevel': 2, 'runsInLastLevel': 2",
        "'type': 'lsm-rolling', 'memtableSize': '8KiB', 'blockSize': '2KiB', 'pageSize': 512, 'components': 4",
        "'type': 'lsm-rolling', 'memtableSize': '32KiB', 'blockSize': '8KiB', 'components': 2, "
            + "'snowshovel': true, 'bloomBitsPerKey': 8",
        "'type': 'index-log', 'index': 'btree', 'segmentSize': '8KiB', 'pageSize': 512, 'maxSpaceAmp': 1.3",
        $"'type': 'index-log', 'index': 'lsm', 'segmentSize': '8KiB', {TinyLsm}, "
            + "'baseLevelSize': '16KiB', 'gc': 'fifo'",
        "'type': 'index-log', 'index': 'hash', 'segmentSize': '8KiB', 'sync': 'commit'",
        .. SqliteTests.TinyEngines,
        .. LmdbTests.TinyEngines,
        .. HashTests.TinyEngines,
        .. LogStoreTests.TinyEngines,
    ];

    private static string TinyLsm => "'memtableSize': '4KiB', 'fileSize': '2KiB', 'blockSize': 512, 'fanout': 3";

    public static string Json(string body) => $"{{ {body} }}".Replace('\'', '"');

    public static Study Parse(string body, params string[] overrides) =>
        Study.Parse(Json(body), "test.json", overrides);

    public static IReadOnlyList<CaseResult> RunAll(string body, params string[] overrides) =>
        Parse(body, overrides).Run().Results;

    public static CaseResult Run(string body, params string[] overrides) => Assert.Single(RunAll(body, overrides));

    /// <summary>The one case of a scenario, loaded, for a test to drive by hand.</summary>
    public static Machine Load(string body, params string[] overrides)
    {
        var machine = new Machine(Assert.Single(Parse(body, overrides).Cases).Spec, CancellationToken.None);
        machine.Load();
        return machine;
    }

    /// <summary>Whether an engine keeps its keys in order.</summary>
    public static bool CanScan(string engine) => Scanners.GetOrAdd(engine, TryScan);

    public static double Metric(this CaseResult result, string name) =>
        result[name]
        ?? throw new InvalidOperationException(
            $"No {name} in a result that is {result.Phase.Status}: {string.Join(' ', result.Warnings)}"
        );

    public static void Near(double expected, double actual, double share) =>
        Assert.InRange(actual, expected * (1 - share), expected * (1 + share));

    private static bool TryScan(string engine)
    {
        CaseResult oneScan = Run(
            $$"""
            'data': { 'rows': 10 },
            'workload': { 'mix': { 'scan': 1 } },
            'engines': [{ {{engine}} }],
            'run': { 'mode': 'count', 'warmup': 0, 'operations': 1 }
            """
        );
        return oneScan.IsFinished;
    }
}
