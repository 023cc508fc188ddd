using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Tiered;

namespace IndexSim.Models.Lsm.Fifo;

/// <summary>
/// RocksDB's FIFO compaction. Every file stays in L0 until it is the oldest and has to go, for its age or for room. As
/// in RocksDB, that is looked at only when the files change. Files' temperatures are left out.
/// </summary>
internal sealed class FifoPolicy : UnleveledPolicy
{
    // A file's age is known to this fraction of the time to live.
    private const int TicksInTtl = 256;

    // RocksDB merges files only if that writes less than this many memtables for each file that it saves. A merged
    // file is too large to pass again.
    private const double MostMemtablesPerFileSaved = 1.1;

    private readonly FifoCompaction _settings;
    private readonly CompactionContext _context;
    private long _now;

    public FifoPolicy(FifoCompaction settings, CompactionContext context)
    {
        _settings = settings;
        _context = context;
        if (settings.Ttl is { } ttl)
        {
            context.Every(ttl * (1.0 / TicksInTtl), () => _now++);
        }
    }

    // RocksDB never stalls this style for its number of files.
    public override int FlushedFiles => 0;

    public override int FlushesPerMerge => _settings.MergesSmallFiles ? _context.Lsm.L0Trigger : 1;

    internal override bool IsLastLevel(Compaction job) => false;

    protected override void Pick(Compaction job)
    {
        int kept = FilesKept();
        if (kept < Runs.Count && !IsAnyBusy(0, Runs.Count))
        {
            job.IsDrop = true;
            Reserve(job, kept, Runs.Count);
        }
        else if (_settings.MergesSmallFiles)
        {
            PickSmallFiles(job);
        }
    }

    private protected override int RunsBelow(Compaction job) => int.MaxValue;

    private protected override void InstallFlush(Compaction job)
    {
        Stamp(job, _now);
        base.InstallFlush(job);
    }

    private protected override void Install(Compaction job)
    {
        Stamp(job, job.Inputs[0].WrittenAt);
        base.Install(job);
    }

    private static void Stamp(Compaction job, long tick)
    {
        foreach (Files.SortedFile file in job.Outputs)
        {
            file.WrittenAt = tick;
        }
    }

    private int FilesKept()
    {
        ScaledBytes room = _context.Shrink(_settings.MaxSize);
        int kept = 0;
        while (kept < Runs.Count && Runs[kept].Bytes <= room && _now - Runs[kept].File(0).WrittenAt <= TicksInTtl)
        {
            room -= Runs[kept].Bytes;
            kept++;
        }

        return kept;
    }

    private void PickSmallFiles(Compaction job)
    {
        ScaledBytes most = Compaction.UsualFiles * _context.Miniature.FileSize;
        (int count, ScaledBytes costPerFileSaved) = NewestWorthMerging(Runs.Count, most);
        bool isCheap = costPerFileSaved < MostMemtablesPerFileSaved * _context.Miniature.MemtableSize;
        if (count >= _context.Lsm.L0Trigger && isCheap)
        {
            job.IsOneFile = true;
            Reserve(job, 0, count);
        }
    }
}
