using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB's options that choose a style of compaction, and those of each style.</summary>
internal static class RocksDbCompaction
{
    private const string Style = "compaction_style";
    private const string Fifo = "fifo";

    // RocksDB spells its default ttl and "never" as numbers far beyond this century of seconds.
    private const double LongestTtl = 100.0 * 365 * 86_400;

    private enum RealStyle
    {
        Level,
        Universal,
        Fifo,
        None,
    }

    public static bool IsFifo(EngineOptions options) => StyleIn(options) == RealStyle.Fifo;

    public static void Translate(EngineOptions options)
    {
        const string Disable = "disable_auto_compactions";
        RealStyle? style = StyleIn(options);
        options.Set("autoCompaction", !options.Flag(Disable), Disable);
        options.Set("autoCompaction", style == RealStyle.None ? false : null, Style);
        if (style == RealStyle.Fifo)
        {
            TranslateFifo(options);
        }
        else
        {
            CompactionStyle chosen = style == RealStyle.Universal ? CompactionStyle.Universal : CompactionStyle.Leveled;
            options.Set("compaction", style is null ? null : chosen, Style);
            options.NoteGaps([RocksDbGaps.Ttl]);
        }

        options.Set("levels", options.Number("num_levels") is { } levels ? Math.Max(levels, 1) : null, "num_levels");
        options.Copy("target_file_size_multiplier", "fileSizeMultiplier");
        options.Set(
            "filePriority",
            options.Choice(
                "compaction_pri",
                ("kMinOverlappingRatio", FilePriority.LeastOverlap),
                ("kByCompensatedSize", FilePriority.Largest),
                ("kOldestSmallestSeqFirst", FilePriority.Oldest),
                ("kOldestLargestSeqFirst", FilePriority.Coldest),
                ("kRoundRobin", FilePriority.RoundRobin)
            ),
            "compaction_pri"
        );
        TranslateUniversal(options);
    }

    private static RealStyle? StyleIn(EngineOptions options) =>
        options.Choice(
            Style,
            ("kCompactionStyleLevel", RealStyle.Level),
            ("kCompactionStyleUniversal", RealStyle.Universal),
            ("kCompactionStyleFIFO", RealStyle.Fifo),
            ("kCompactionStyleNone", RealStyle.None)
        );

    private static void TranslateFifo(EngineOptions options)
    {
        const string Group = "compaction_options_fifo";
        EngineOptions fifo = options.NestedOrEmpty(Group);
        fifo.CopyAmount("max_table_files_size", "maxSize", RocksDbVocabulary.Endless);
        fifo.Copy("allow_compaction", "mergesSmallFiles");
        if (options.Number("ttl") is > 0 and < LongestTtl and var seconds)
        {
            fifo.Set("ttl", Duration.FromSeconds(seconds), "ttl");
        }

        fifo.NoteGaps(RocksDbGaps.OfFifo);
        options.SetPolicy("compaction", Fifo, fifo.Settings, Style);
        options.Notes.AddRange(fifo.Notes);
        options.IgnoreUnread(Group, fifo);
    }

    private static void TranslateUniversal(EngineOptions options)
    {
        const string Universal = "compaction_options_universal";
        if (options.Nested(Universal) is not { } universal)
        {
            return;
        }

        options.Set("sizeRatio", universal.Number("size_ratio") / 100, Universal);
        options.Set("maxSpaceAmp", 1 + (universal.Number("max_size_amplification_percent") / 100), Universal);
        if (universal.Number("min_merge_width") is { } width)
        {
            options.Set("minMergeWidth", Math.Max(width, 2), Universal);
        }

        options.Set("maxMergeWidth", universal.Number("max_merge_width"), Universal);

        options.Set("movesRuns", universal.Flag("allow_trivial_move"), Universal);
        universal.NoteGaps(RocksDbGaps.OfUniversal);
        options.Notes.AddRange(universal.Notes);
        options.IgnoreUnread(Universal, universal);
    }
}
