using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>The plan of one flush or compaction, and the files that it makes. Each thread reuses its own.</summary>
public sealed class Compaction
{
    /// <summary>RocksDB's default for max_compaction_bytes, in files.</summary>
    internal const double UsualFiles = 25;

    internal Compaction() => Clear();

    /// <summary>Run by run, newest first, and in key order within a run.</summary>
    internal List<SortedFile> Inputs { get; } = [];

    /// <summary>The runs that the inputs come from, and where each one's files end in <see cref="Inputs"/>.</summary>
    internal List<(Run Run, int End)> Sources { get; } = [];

    internal List<SortedFile> Outputs { get; } = [];

    internal StreamJob Io { get; } = new();

    internal bool IsFlush => Inputs.Count == 0;

    internal KeyRange Range { get; private set; }

    internal ScaledBytes InputBytes { get; private set; }

    /// <summary>The level or tier of the run that it makes.</summary>
    public int OutputLevel { get; set; }

    /// <summary>Whether the inputs are relinked as they are, with no IO.</summary>
    public bool IsMove { get; set; }

    /// <summary>Whether the inputs are deleted unread, and nothing takes their place.</summary>
    internal bool IsDrop { get; set; }

    /// <summary>Whether the output is one file, however large, as in L0.</summary>
    internal bool IsOneFile { get; set; }

    /// <summary>
    /// The largest that output files should be, if a coarse miniature's would be too large for their level.
    /// </summary>
    internal ScaledBytes? FileSize { get; set; }

    /// <summary>How many times the usual size the files of the output's level are.</summary>
    internal double FileGrowth { get; set; }

    /// <summary>The files below the output, which its own files should line up with.</summary>
    internal FileSpan Grandparents { get; set; }

    /// <summary>Whether output files may end early or late to line up with the grandparents.</summary>
    internal bool AlignsFiles { get; set; }

    /// <summary>The most that an output file and the grandparents under it should come to.</summary>
    internal ScaledBytes MaxOverlap { get; set; }

    /// <summary>A key with which an output file has to start, if there is one.</summary>
    internal long? SplitKey { get; set; }

    internal void Clear()
    {
        Inputs.Clear();
        Sources.Clear();
        Outputs.Clear();
        Io.Clear();
        FileSize = null;
        SplitKey = null;
        FileGrowth = 1;
        Range = KeyRange.Empty;
        InputBytes = ScaledBytes.Zero;
        OutputLevel = 0;
        IsMove = false;
        IsDrop = false;
        IsOneFile = false;
        Grandparents = default;
        AlignsFiles = false;
    }

    /// <summary>Reserves files that are older than those added before.</summary>
    internal void Add(FileSpan files)
    {
        if (files.Count == 0)
        {
            return;
        }

        for (int i = files.First; i < files.End; i++)
        {
            SortedFile file = files.Run.File(i);
            file.IsBusy = true;
            Inputs.Add(file);
            InputBytes += file.Bytes;
        }

        Sources.Add((files.Run, Inputs.Count));
        Range = Range.Union(files.Range);
    }
}
