namespace IndexSim.Core.Metrics;

// Every built-in metric, in the order of docs/reference/metrics.md. To add one, declare it here and measure it.
public sealed partial record Metric
{
    // Speed and time.

    public static Metric Throughput { get; } =
        new("throughput", MetricUnit.OperationsPerSecond, "This many operations finished in each second.")
        {
            Title = "Throughput",
            Heading = "ops/s",
            IsMeasuredByKind = true,
        };

    public static Metric OperationCount { get; } =
        new("operationCount", MetricUnit.Count, "This many operations were measured.");

    public static Metric Elapsed { get; } =
        new("elapsed", MetricUnit.Seconds, "The measured operations took this much simulated time.");

    public static Metric LatencyMean { get; } =
        new(
            "latencyMean",
            MetricUnit.Seconds,
            "This is the mean response time. In an open loop, a response time counts from the operation's " + "arrival."
        )
        {
            Heading = "mean",
            IsMeasuredByKind = true,
        };

    public static Metric LatencyP50 { get; } =
        new("latencyP50", MetricUnit.Seconds, "Half of the operations finished within this time.")
        {
            Heading = "p50",
            IsMeasuredByKind = true,
        };

    public static Metric LatencyP99 { get; } =
        new("latencyP99", MetricUnit.Seconds, "99% of the operations finished within this time.")
        {
            Title = "p99 latency",
            Heading = "p99",
            IsMeasuredByKind = true,
        };

    public static Metric LatencyP999 { get; } =
        new("latencyP999", MetricUnit.Seconds, "99.9% of the operations finished within this time.")
        {
            Heading = "p99.9",
            IsMeasuredByKind = true,
        };

    public static Metric LatencyMax { get; } =
        new("latencyMax", MetricUnit.Seconds, "The slowest operation took this long.")
        {
            Heading = "max",
            IsMeasuredByKind = true,
        };

    public static Metric LatencyP99Swing { get; } =
        new(
            "latencyP99Swing",
            MetricUnit.Ratio,
            "The p99 of the timeline's worst slice is this many times that of its median slice."
        );

    public static Metric InFlight { get; } =
        new("inFlight", MetricUnit.Count, "On average, this many operations had arrived and not yet finished.");

    public static Metric CpuPerOp { get; } =
        new(
            "cpuPerOp",
            MetricUnit.Seconds,
            "An operation took this much processor time, with its background work included."
        );

    public static Metric StallShare { get; } =
        new("stallShare", MetricUnit.Share, "Some write was held back for this share of the time.")
        {
            Heading = "stalled",
        };

    public static Metric DebtPeak { get; } =
        new("debtPeak", MetricUnit.Bytes, "Compaction, page cleaning or log GC was at most this far behind.");

    public static MetricFamily Utilisation { get; } =
        new(
            "utilisation.RESOURCE",
            MetricUnit.Share,
            "The resource was busy for this share of the time. The resources are the cores (cpu), each part of "
                + "the device, each pool of background threads, and each lock that clients queue for. An array reports "
                + "the mean of its members, and the parts of a log device or a cold device have names that start with "
                + "log or cold."
        );

    // Reads and comparisons.

    public static Metric ReadsPerOp { get; } =
        new(
            "readsPerOp",
            MetricUnit.Count,
            "An operation missed this many pages, blocks or log records in the engine's cache. Background work "
                + "is not counted."
        )
        {
            Title = "Cache misses",
            Heading = "reads /op",
            ShortHeading = "rd/op",
            UnitName = "reads per operation",
            IsMeasuredByKind = true,
        };

    public static Metric MissSize { get; } =
        new("missSize", MetricUnit.Bytes, "A miss of the engine's cache read this much on average.");

    public static Metric OperationsPerColdTouch { get; } =
        new(
            "operationsPerColdTouch",
            MetricUnit.Count,
            "This many operations pass between two touches of a page at the edge of the cache. Only the five-"
                + "minute command measures it."
        );

    public static Metric ComparisonsPerOp { get; } =
        new("comparisonsPerOp", MetricUnit.Count, "An operation made this many key comparisons in the foreground.")
        {
            Heading = "compares /op",
            ShortHeading = "cmp/op",
            IsMeasuredByKind = true,
        };

    public static Metric BackgroundComparisonsPerOp { get; } =
        new(
            "backgroundComparisonsPerOp",
            MetricUnit.Count,
            "Background jobs made this many key comparisons for each operation."
        );

    public static Metric BloomProbesPerOp { get; } =
        new("bloomProbesPerOp", MetricUnit.Count, "An operation checked this many Bloom filters.")
        {
            IsMeasuredByKind = true,
        };

    public static Metric BloomFalsePositiveRate { get; } =
        new(
            "bloomFalsePositiveRate",
            MetricUnit.Share,
            "Of the filter checks for a key that is not in the file, this share passed."
        );

    public static Metric DeviceReadsPerOp { get; } =
        new(
            "deviceReadsPerOp",
            MetricUnit.Count,
            "The device served this many read requests for each operation, as iostat would count them."
        )
        {
            Title = "Device reads",
            Heading = "reads/op",
            UnitName = "per operation",
        };

    public static Metric BytesReadPerOp { get; } =
        new(
            "bytesReadPerOp",
            MetricUnit.Bytes,
            "This much was read from the device for each operation, as iostat would count it."
        )
        {
            Title = "Read per operation",
        };

    public static Metric BackgroundBytesReadPerOp { get; } =
        new("backgroundBytesReadPerOp", MetricUnit.Bytes, "Background jobs read this part of bytesReadPerOp.");

    public static Metric ReadAmp { get; } =
        new(
            "readAmp",
            MetricUnit.Ratio,
            "Gets and scans read this many bytes past the engine's cache for each key and value byte that they "
                + "returned."
        )
        {
            Title = "Read amplification",
            Heading = "read amp",
            ShortHeading = "read-amp",
        };

    // Writes.

    public static Metric PageWritesPerOp { get; } =
        new(
            "pageWritesPerOp",
            MetricUnit.Count,
            "This many pages were written back for each operation. Doublewrite copies are not counted."
        );

    public static Metric BytesWrittenPerOp { get; } =
        new(
            "bytesWrittenPerOp",
            MetricUnit.Bytes,
            "This much was written to the device for each operation, as iostat would count it."
        )
        {
            Title = "Written per operation",
            Heading = "written /op",
            ShortHeading = "wr/op",
        };

    public static MetricFamily WrittenPerOp { get; } =
        new(
            "writtenPerOp.CAUSE",
            MetricUnit.Bytes,
            "This much was written for each operation on account of one cause. The causes are wal, flush, "
                + "compaction, eviction, checkpoint, doublewrite, undo, valueLog (which includes blob files), logGc, "
                + "direct and binlog."
        );

    public static Metric ColdBytesWrittenPerOp { get; } =
        new("coldBytesWrittenPerOp", MetricUnit.Bytes, "This much of bytesWrittenPerOp went to the cold device.");

    public static Metric WriteAmp { get; } =
        new(
            "writeAmp",
            MetricUnit.Ratio,
            "This many bytes were written to data files for each key and value byte that the workload wrote. A "
                + "put counts as its row and a delete as its key. The write-ahead log is not counted."
        )
        {
            Title = "Write amplification",
            Heading = "write amp",
            ShortHeading = "write-amp",
        };

    public static Metric WalAmp { get; } =
        new(
            "walAmp",
            MetricUnit.Ratio,
            "This many bytes were written to the write-ahead log and the binlog for each key and value byte "
                + "that the workload wrote. The padding of synced pages is counted."
        );

    public static Metric FlashAmp { get; } =
        new(
            "flashAmp",
            MetricUnit.Ratio,
            "This many bytes were programmed to flash for each byte written to the data device, or to the "
                + "members of its array."
        )
        {
            Heading = "flash amp",
            ShortHeading = "flash",
        };

    public static Metric TotalWriteAmp { get; } =
        new(
            "totalWriteAmp",
            MetricUnit.Ratio,
            "This is the sum of writeAmp and walAmp, multiplied by flashAmp if the device has flash."
        );

    public static Metric WriteCycles { get; } =
        new(
            "writeCycles",
            MetricUnit.Count,
            "The run went this many times through the engine's cycle of flushes, checkpoints or GC. Below 1, "
                + "write amplification is rough."
        );

    // Space and memory.

    public static Metric SpaceAmp { get; } =
        new(
            "spaceAmp",
            MetricUnit.Ratio,
            "On average, this many bytes were in use in data files for each live key and value byte."
        )
        {
            Title = "Space amplification",
            Heading = "space amp",
            ShortHeading = "space",
        };

    public static Metric SpaceAmpPeak { get; } =
        new(
            "spaceAmpPeak",
            MetricUnit.Ratio,
            "This is the peak of spaceAmp, with a running job's inputs and outputs both counted."
        );

    public static Metric DatabaseSize { get; } =
        new(
            "databaseSize",
            MetricUnit.Bytes,
            "This much was in use in data files at the end. The log and free pages are not counted."
        )
        {
            Title = "Space in use",
            Heading = "size",
        };

    public static Metric DiskSize { get; } =
        new(
            "diskSize",
            MetricUnit.Bytes,
            "The engine's files held this much of the device at the end, with the log and free pages."
        );

    public static Metric DiskSizePeak { get; } =
        new("diskSizePeak", MetricUnit.Bytes, "The engine's files held at most this much of the device.");

    public static Metric ColdDiskSize { get; } =
        new("coldDiskSize", MetricUnit.Bytes, "This much of diskSize lay on the cold device.");

    public static Metric Capacity { get; } = new("capacity", MetricUnit.Bytes, "The data device has this usable size.");

    public static Metric Fullness { get; } =
        new("fullness", MetricUnit.Share, "This share of the data device was in use at the end.");

    public static Metric FullnessPeak { get; } =
        new("fullnessPeak", MetricUnit.Share, "At most this share of the data device was in use.") { Heading = "full" };

    public static Metric CacheAmp { get; } =
        new(
            "cacheAmp",
            MetricUnit.Ratio,
            "A get reads storage at most once if there are this many bytes of memory for each live key and "
                + "value byte."
        )
        {
            Title = "Cache amplification",
            Heading = "cache amp",
            ShortHeading = "cache",
        };

    public static Metric CacheMemory { get; } =
        new("memory.cache", MetricUnit.Bytes, "The engine's cache had this much memory at the end.");

    public static Metric OsCacheMemory { get; } =
        new(
            "memory.osCache",
            MetricUnit.Bytes,
            "The operating system had this much memory left for caching files at the end."
        );

    public static MetricFamily MemoryByUse { get; } =
        new(
            "memory.USE",
            MetricUnit.Bytes,
            "The engine held this much memory outside its cache at the end. The uses are memtables, indexes and"
                + " filters."
        );

    // Endurance.

    public static Metric LifeYears { get; } =
        new(
            "lifeYears",
            MetricUnit.Years,
            "The drives reach their rated endurance in this time at the measured rate of writes. The rating "
                + "already allows for GC."
        )
        {
            Heading = "rated years",
            ShortHeading = "years",
        };

    public static Metric TerabytesPerDay { get; } =
        new(
            "endurance.terabytesPerDay",
            MetricUnit.Count,
            "This many decimal terabytes are written to flash drives in a day. An array's mirrors and parity "
                + "are counted, and a separate log device is not."
        )
        {
            Heading = "TB/day",
        };

    public static Metric DriveWritesPerDay { get; } =
        new("endurance.driveWritesPerDay", MetricUnit.Count, "A day's writes would fill the drives this many times.")
        {
            Heading = "DWPD",
        };

    public static Metric NandLifeYears { get; } =
        new(
            "endurance.nandLifeYears",
            MetricUnit.Years,
            "The flash uses up its program cycles in this time at the measured rate of programming, GC " + "included."
        )
        {
            Heading = "NAND years",
        };

    public static Metric YearsLeft { get; } =
        new(
            "endurance.yearsLeft",
            MetricUnit.Years,
            "This is the part of lifeYears that is still to come, for a drive that is worn already."
        );

    // Parts of the workload and of an LSM.

    public static MetricFamily ShareOfOperations { get; } =
        new("operations.KIND.share", MetricUnit.Share, "This share of the operations was of one kind.");

    public static MetricFamily ReadsByTable { get; } =
        new(
            "tables.TABLE.readsPerOp",
            MetricUnit.Count,
            "This is the part of readsPerOp that is due to one table of a transactions workload, with its indexes."
        );

    public static MetricFamily IndexReadsByTable { get; } =
        new(
            "tables.TABLE.indexReadsPerOp",
            MetricUnit.Count,
            "This is the part of a table's reads that were of its indexes, if its rows lie in a heap."
        );

    public static MetricFamily GetComparisonsByLevel { get; } =
        new(
            "byLevel.LEVEL.get",
            MetricUnit.Count,
            "A get made this many comparisons in one level of the primary LSM. The levels are memtable, L0, L1 "
                + "and so on."
        );

    public static MetricFamily SeekComparisonsByLevel { get; } =
        new(
            "byLevel.LEVEL.seek",
            MetricUnit.Count,
            "A seek made this many comparisons in one level of the primary LSM."
        );

    public static MetricFamily InsertComparisonsByLevel { get; } =
        new(
            "byLevel.LEVEL.insert",
            MetricUnit.Count,
            "An insert cost this many comparisons in one level of the primary LSM."
        );

    public static MetricFamily WriteAmpByLevel { get; } =
        new(
            "byLevel.LEVEL.writeAmp",
            MetricUnit.Ratio,
            "One level of the primary LSM contributed this much write amplification."
        );

    public static Metric MergeLinear { get; } =
        new(
            "merge.linear",
            MetricUnit.Count,
            "A scan that merges its runs by linear search makes this many comparisons for each stored version "
                + "that it passes."
        );

    public static Metric MergeHeap { get; } =
        new(
            "merge.heap",
            MetricUnit.Count,
            "A scan that merges its runs with a heap makes this many comparisons for each stored version that "
                + "it passes."
        );

    public static Metric MergeSiblingHeap { get; } =
        new(
            "merge.siblingHeap",
            MetricUnit.Count,
            "A scan that merges its runs with a heap that remembers the smaller of each pair of siblings makes "
                + "this many comparisons for each stored version that it passes."
        );

    public static Metric MergePerRow { get; } =
        new(
            "merge.perRow",
            MetricUnit.Count,
            "The engine's own way of merging made this many comparisons for each row that a scan returned."
        );

    // The shape of the primary index at the end.

    public static Metric Height { get; } =
        new("structure.height", MetricUnit.Count, "The tree has this many levels, with the leaves counted as one.");

    public static Metric LeafPages { get; } =
        new(
            "structure.leafPages",
            MetricUnit.Count,
            "The tree has this many leaves, or the hash table this many pages."
        );

    public static Metric LeafFill { get; } =
        new("structure.leafFill", MetricUnit.Share, "This share of the leaves' bytes is in use.");

    public static Metric HeapPages { get; } =
        new("structure.heapPages", MetricUnit.Count, "The heap of a non-clustered index has this many pages.");

    public static Metric Levels { get; } =
        new("structure.levels", MetricUnit.Count, "The LSM has this many levels, with L0 counted as one.");

    public static Metric Runs { get; } = new("structure.runs", MetricUnit.Count, "The LSM has this many sorted runs.");

    public static Metric Files { get; } = new("structure.files", MetricUnit.Count, "The LSM has this many files.");

    public static Metric Segments { get; } =
        new("structure.segments", MetricUnit.Count, "The value log has this many segments.");

    public static Metric SubTrees { get; } =
        new("structure.subTrees", MetricUnit.Count, "The trie is made of this many B-trees.");

    public static Metric BufferedBytes { get; } =
        new(
            "structure.bufferedBytes",
            MetricUnit.Bytes,
            "This much waits in the message buffers of a fractal tree's inner nodes."
        );

    public static Metric Buckets { get; } =
        new("structure.buckets", MetricUnit.Count, "The hash table has this many buckets.");

    public static Metric OverflowPages { get; } =
        new(
            "structure.overflowPages",
            MetricUnit.Count,
            "The hash table has this many pages beyond the first of each bucket."
        );

    public static Metric SplitShare { get; } =
        new(
            "structure.splitShare",
            MetricUnit.Share,
            "Linear hashing has split this share of the buckets in its current round."
        );

    public static Metric DirectoryDepth { get; } =
        new(
            "structure.directoryDepth",
            MetricUnit.Count,
            "Extendible hashing indexes its directory with this many bits."
        );

    public static Metric LogStores { get; } =
        new("structure.logStores", MetricUnit.Count, "SILT has this many log stores.");

    public static Metric HashStores { get; } =
        new("structure.hashStores", MetricUnit.Count, "SILT has this many hash stores.");

    public static Metric SortedKeys { get; } =
        new("structure.sortedKeys", MetricUnit.Count, "SILT's sorted store holds this many keys.");
}
