using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.Rocks;

/// <summary>Draws a RocksDB of a few dozen memtables, and rewrites it about twice.</summary>
internal sealed class RocksDbDraw(Dice dice)
{
    // That of the package, which the preset has to be told of, since it follows an older one.
    private const string Version = "11.12";

    // Few people use zlib, and it takes the real engine ten times as long.
    private const double ShareWithZlib = 0.08;

    private static readonly string[] Codecs = ["kSnappyCompression", "kLZ4Compression", "kZSTD"];

    private readonly ScenarioDraw _draw = new(dice, keySizes: [16, 16, 24, 48], largestValue: 3000);

    private JsonObject Options => _draw.Options;

    public JsonObject Scenario(string preset)
    {
        const int MostRows = 100_000;
        long rows = Math.Min(MostRows / (1 + _draw.Indexes), dice.Between(16, 40) * Size.MiB / _draw.RowSize);
        long bytes = rows * _draw.RowSize;
        long memtable = Math.Max(64 * Size.KiB, Size.RoundUp(bytes / dice.Between(25, 80), 32 * Size.KiB));
        Options["rocksdb_version"] = Version;
        Options["write_buffer_size"] = memtable;
        Options["target_file_size_base"] = (long)(memtable * dice.OneOf(0.5, 1, 1, 2));
        DrawStyle(memtable, bytes);
        DrawTables();
        DrawCompression();
        DrawFamilies(memtable);

        // Most of a run that writes little would go on gets, so its length is bounded.
        double writeShare = Math.Max(_draw.WriteShare, 0.5);
        long operations = _draw.WriteShare == 0 ? rows / 2 : (long)(1.5 * rows / writeShare);
        long cache = (long)(bytes * dice.Spread(0.02, 0.6));
        return _draw.Finish(preset, rows, cache, warmup: operations / 2, operations);
    }

    /// <summary>Its files are larger than a request, as real ones are, so there are fewer of them.</summary>
    public JsonObject Scenario(string preset, TimedDraw timed)
    {
        const int MostRows = 250_000;
        long rows = Math.Min(MostRows / (1 + _draw.Indexes), dice.Between(30, 80) * Size.MiB / _draw.RowSize);
        long bytes = rows * _draw.RowSize;
        long memtable = dice.OneOf(1, 2, 4) * Size.MiB;
        Options["rocksdb_version"] = Version;
        Options["use_direct_reads"] = !timed.IsInMemory;
        Options["use_direct_io_for_flush_and_compaction"] = !timed.IsInMemory;
        Options["write_buffer_size"] = memtable;
        Options["target_file_size_base"] = memtable;
        DrawStyle(memtable, bytes);
        DrawTables();
        DrawCompression();
        DrawJobs();
        _draw.Sometimes(timed.IsInMemory ? 0 : 0.25, "sync", true);
        long preparation = _draw.WriteShare == 0 ? rows / 4 : rows;
        return timed.Finish(_draw, preset, rows, timed.Cache(bytes), preparation);
    }

    private void DrawJobs()
    {
        _draw.Sometimes(0.5, "max_background_jobs", 4, 8);
        _draw.Sometimes(0.25, "max_subcompactions", 2, 4);
        _draw.Sometimes(0.3, "compaction_readahead_size", 256 * Size.KiB, Size.MiB);
        _draw.Sometimes(0.3, "max_write_buffer_number", 3, 4);
        _draw.Sometimes(0.2, "delayed_write_rate", 2 * Size.MiB, 8 * Size.MiB);
        _draw.Sometimes(0.2, "rate_limiter_bytes_per_sec", 8 * Size.MiB, 20 * Size.MiB);
    }

    private void DrawStyle(long memtable, long bytes)
    {
        _draw.Sometimes(0.4, "level0_file_num_compaction_trigger", 2, 3, 6, 8);
        switch (dice.OneOf("level", "level", "level", "level", "universal", "universal", "fifo"))
        {
            case "level":
                DrawLevels(memtable);
                break;
            case "universal":
                DrawUniversal();
                break;
            default:
                DrawFifo(bytes);
                break;
        }
    }

    private void DrawLevels(long memtable)
    {
        Options["max_bytes_for_level_base"] = memtable * dice.OneOf(2, 4, 4, 8);
        _draw.Sometimes(0.6, "max_bytes_for_level_multiplier", 4, 6, 8);
        _draw.Sometimes(0.4, "level_compaction_dynamic_level_bytes", false);
        _draw.Sometimes(0.2, "target_file_size_multiplier", 2);
        _draw.Sometimes(0.15, "num_levels", 3, 4);
        _draw.Sometimes(
            0.35,
            "compaction_pri",
            "kByCompensatedSize",
            "kOldestSmallestSeqFirst",
            "kOldestLargestSeqFirst",
            "kRoundRobin"
        );
        if (_draw.ValueSize >= 200 && dice.Chance(0.25))
        {
            Options["enable_blob_files"] = true;
            Options["blob_file_size"] = memtable;
            Options["enable_blob_garbage_collection"] = dice.Chance(0.8);
            _draw.Sometimes(0.5, "blob_garbage_collection_age_cutoff", 0.1, 0.5);
        }
    }

    private void DrawUniversal()
    {
        Options["compaction_style"] = "kCompactionStyleUniversal";
        _draw.Sometimes(0.4, "num_levels", 1, 4, 20);
        Options["compaction_options_universal"] =
            $"{{size_ratio={dice.OneOf(1, 1, 10, 30)};min_merge_width={dice.OneOf(2, 2, 3)};"
            + $"max_size_amplification_percent={dice.OneOf(25, 50, 100, 200)};"
            + $"allow_trivial_move={dice.OneOf("false", "true")}}}";
    }

    private void DrawFifo(long bytes)
    {
        Options["compaction_style"] = "kCompactionStyleFIFO";
        Options["num_levels"] = 1;
        Options["compaction_options_fifo"] =
            $"{{max_table_files_size={(long)(bytes * dice.Spread(0.3, 1.5))};"
            + $"allow_compaction={dice.OneOf("false", "true")}}}";
    }

    private void DrawTables()
    {
        _draw.Sometimes(0.75, "filter_policy", "bloomfilter:10", "bloomfilter:10", "bloomfilter:6", "ribbonfilter:10");
        _draw.Sometimes(0.4, "block_size", 1024, 8192, 16_384);
        _draw.Sometimes(0.15, "block_restart_interval", 1, 4);
        _draw.Sometimes(0.15, "optimize_filters_for_hits", true);
        _draw.Sometimes(0.15, "cache_index_and_filter_blocks", true);
        if (dice.Chance(0.12))
        {
            Options["prefix_extractor"] = dice.OneOf("fixed:7", "fixed:8");
            Options["whole_key_filtering"] = dice.Chance(0.3);
        }
    }

    private void DrawCompression()
    {
        Options["compression"] = "kNoCompression";
        if (dice.Chance(0.5))
        {
            return;
        }

        _draw.Data["compressesTo"] = dice.OneOf(0.2, 0.35, 0.5, 0.7, 1);
        string codec = dice.Chance(ShareWithZlib) ? "kZlibCompression" : dice.OneOf(Codecs);
        Options["compression"] = codec;
        _draw.Sometimes(0.25, "bottommost_compression", "kZSTD");
        _draw.Sometimes(0.25, "compression_per_level", $"kNoCompression:kNoCompression:{codec}");
    }

    private void DrawFamilies(long memtable)
    {
        if (_draw.Indexes == 0)
        {
            return;
        }

        _draw.Sometimes(0.4, "max_total_wal_size", memtable, 2 * memtable, 4 * memtable);
        if (dice.Chance(0.4))
        {
            var own = new JsonObject { ["write_buffer_size"] = memtable / 2, ["compression"] = dice.OneOf(Codecs) };
            Options["column_families"] = new JsonObject { ["secondary 1"] = own };
        }
    }
}
