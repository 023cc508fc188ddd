namespace IndexSim.Tests;

/// <summary>
/// A small scenario for every engine, device and workload. Their structures are shrunk, so that a few thousand
/// operations split, compact, checkpoint and collect many times.
/// </summary>
internal static class GoldenScenarios
{
    private const string Lsm = "'memtableSize': '128KiB', 'fileSize': '128KiB', 'fanout': 3";
    private const string Leveled = Lsm + ", 'baseLevelSize': '256KiB'";
    private const string Pages = "'pageSize': '4KiB', 'logSize': '1MiB'";
    private const string Segments = "'segmentSize': '128KiB'";
    private const string Nodes = "'nodeSize': '128KiB', 'basementSize': '8KiB', 'fanout': 4, 'logSize': '1MiB'";
    private const string SmallFlash = "'type': 'sata-ssd', 'capacity': '48MiB', 'eraseBlockSize': '512KiB'";

    // Engines that cannot scan would stop at the first one.
    private static readonly string[] Unordered =
    [
        "hash-linear",
        "hash-extendible",
        "hash-indirect",
        "berkeleydb-hash",
        "gdbm",
        "silt",
        "bitcask",
        "faster",
    ];

    // A name is a type, or a type and a variant after a dot. Every policy appears at least once.
    private static readonly Dictionary<string, string> Engines = new()
    {
        ["raw"] = "",
        ["btree-clustered"] = Pages,
        ["btree-clustered.clock"] = Pages + ", 'cachePolicy': 'clock', 'sync': 'commit'",
        ["btree-nonclustered"] = Pages,
        ["btree-cow"] = Pages + ", 'checkpointInterval': '20ms'",
        ["btree-cow.every-commit"] = Pages + ", 'wal': false, 'checkpointAtCommit': true, 'cachePolicy': 'midpoint'",
        ["innodb"] = Pages + ", 'undoSegments': 8, 'purgeBatch': 100",
        ["innodb.binlog"] = Pages + ", 'undoSegments': 8, 'binlog': true, 'syncBinlog': true",
        ["innodb.compressed"] = Pages + ", 'undoSegments': 8, 'options': { 'key_block_size': 2 }",
        ["mysql-8"] = Pages + ", 'undoSegments': 8",
        ["postgres"] = Pages + ", 'checkpointInterval': '100ms'",
        ["wiredtiger"] = "'pageSize': '8KiB', 'logSize': '1MiB', 'compression': 'snappy'",
        ["fractal-tree"] = Nodes,
        ["tokudb"] = Nodes + ", 'checkpointInterval': '50ms', 'cleanerRate': 100",
        ["hash-linear"] = Pages,
        ["hash-extendible"] = Pages,
        ["berkeleydb-hash"] = Pages,
        ["silt"] = "'partitions': 2, 'logSlots': 512, 'hashStoresPerMerge': 4",
        ["lsm-leveled"] = Leveled,
        ["lsm-leveled.largest"] = Leveled + ", 'filePriority': 'largest', 'monkey': true",
        ["lsm-leveled.oldest"] = Leveled + ", 'filePriority': 'oldest', 'dynamicLevels': false",
        ["lsm-leveled.coldest"] = Leveled + ", 'filePriority': 'coldest', 'merge': 'sibling-heap'",
        ["lsm-tiered"] = Lsm,
        ["lsm-lazy"] = Lsm,
        ["lsm-rolling"] = "'memtableSize': '128KiB', 'blockSize': '32KiB', 'components': 3",
        ["rocksdb"] = Leveled + ", 'maxReadAhead': '64KiB'",
        ["rocksdb.universal"] = Lsm + ", 'compaction': 'universal', 'cacheMetadata': true",
        ["rocksdb.fifo"] = Lsm + ", 'compaction': { 'type': 'fifo', 'maxSize': '1536KiB' }",
        ["rocksdb.blobs"] = Leveled + ", 'blobFiles': true, 'blobGc': true, 'blobFileSize': '256KiB'",
        ["myrocks"] = Leveled + ", 'binlog': true",
        ["myrocks-percona"] = Leveled + ", 'binlog': true",
        ["leveldb"] = Leveled + ", 'maxCompactionSize': '1MiB'",
        ["cassandra"] = Lsm + ", 'minRunSize': '100KiB'",
        ["index-log"] = Segments + ", " + Pages,
        ["index-log.fifo"] = Segments + ", " + Pages + ", 'gc': 'fifo'",
        ["wisckey"] = Segments + ", " + Leveled,
        ["forestdb"] = Segments + ", 'writeBufferKeys': 256",
        ["bitcask"] = Segments,
        ["faster"] = Segments,
    };

    // Beside these, every device runs as it comes.
    private static readonly Dictionary<string, string> DeviceVariants = new()
    {
        ["sata-ssd.greedy"] = SmallFlash,
        ["sata-ssd.fifo"] = SmallFlash + ", 'gc': 'fifo', 'separateGcFrontier': true",
        ["sata-ssd.raid5"] = "'type': 'sata-ssd', 'capacity': '24MiB', 'count': 3, 'raid': 5",
        ["hdd.raid10"] = "'type': 'hdd', 'count': 4, 'raid': 10, 'logDevice': 'nvme-ssd'",
    };

    /// <summary>By name, such as <c>engines/rocksdb</c>. A new type is here without being listed.</summary>
    public static IReadOnlyDictionary<string, string> All { get; } = Collect();

    private static SortedDictionary<string, string> Collect()
    {
        var all = new SortedDictionary<string, string>(StringComparer.Ordinal);
        ILookup<ComponentKind, string> types = new Registry().Components.ToLookup(one => one.Kind, one => one.Name);
        foreach (string name in types[ComponentKind.Engine].Union(Engines.Keys))
        {
            all[$"engines/{name}"] = ForEngine(name.Split('.')[0], Engines.GetValueOrDefault(name, ""));
        }

        foreach (string name in types[ComponentKind.Device].Union(DeviceVariants.Keys))
        {
            all[$"devices/{name}"] = ForDevice(DeviceVariants.GetValueOrDefault(name, $"'type': '{name}'"));
        }

        foreach (string name in types[ComponentKind.Workload])
        {
            all[$"workloads/{name}"] = ForWorkload(name);
        }

        return all;
    }

    private static string ForEngine(string type, string settings)
    {
        string scans = Unordered.Contains(type) ? "" : "'scan': 0.02,";
        string indexes = type == "raw" ? "[]" : "[{ 'keySize': 8 }]";
        return Scenario(
            $$"""
            'data': { 'rows': 16000, 'loadOrder': 'random', 'compressesTo': 0.5, 'secondaryIndexes': {{indexes}} },
            'workload': {
              'mix': {
                {{scans}} 'get': 0.3, 'getAbsent': 0.04, 'put': 0.4, 'update': 0.2, 'insert': 0.02, 'delete': 0.02
              },
              'distribution': 'zipfian', 'theta': 0.6, 'clients': 8
            },
            'host': { 'cores': 4, 'memory': '8MiB', 'cache': '1MiB' },
            'engines': [{ 'type': '{{type}}', {{settings}} }],
            'devices': ['nvme-ssd'],
            'run': { 'warmup': 16000, 'operations': 24000 }
            """
        );
    }

    private static string ForDevice(string device) =>
        Scenario(
            $$"""
            'data': { 'rows': 10000, 'valueSize': '4KiB' },
            'workload': { 'mix': { 'get': 0.4, 'put': 0.6 }, 'clients': 8, 'rowsPerTransaction': 50 },
            'engines': [{ 'type': 'raw', 'flushCommits': true }],
            'devices': [{ {{device}} }],
            'run': { 'warmup': 8000, 'operations': 8000 }
            """
        );

    // The warm-up and the length are automatic here, so that those are covered too.
    private static string ForWorkload(string type)
    {
        string file = type == "trace" ? "'file': '../Fixtures/traces/rocksdb.txt'" : "";
        return Scenario(
            $$"""
            'data': { 'rows': 2000 },
            'workload': { 'type': '{{type}}', {{file}} },
            'host': { 'cores': 4, 'cache': '256KiB' },
            'engines': [{ 'type': 'lsm-leveled', {{Leveled}} }],
            'devices': ['simple']
            """
        );
    }

    private static string Scenario(string body) =>
        Sim.Json(body + ", 'sweep': { 'run.scale': [1, 4], 'run.mode': ['timed', 'count'] }");
}
