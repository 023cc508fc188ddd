using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>The cost of a job that streams some files into others, played a slice at a time.</summary>
internal sealed class StreamJob
{
    public TransferList Reads { get; } = new();

    public TransferList Writes { get; } = new();

    /// <summary>The real size of its read requests.</summary>
    public int ReadSize { get; set; } = Size.StreamRequest;

    /// <summary>How many inputs run dry together, so that their requests come one straight after another.</summary>
    public int ReadsTogether { get; set; } = 1;

    public void Clear()
    {
        Reads.Clear();
        Writes.Clear();
    }

    /// <summary>
    /// Notes the next slice, with its share of the job's comparisons and of the entries that it merges.
    /// Returns false if none was left.
    /// </summary>
    public bool PlaySlice(StoreContext context, double comparisons, long entries = 0)
    {
        Steps steps = context.Steps;
        long before = Reads.Done + Writes.Done;
        long total = Reads.Total + Writes.Total;
        if (before == total)
        {
            return false;
        }

        if (Writes.Done < Writes.Total)
        {
            steps.BeginShrunkenStream(Writes.NextFileBytes);
            (Transfer slice, long offset) = Writes.Take(steps.Slice);
            context.Space.Add(slice.Bytes);
            steps.Compute((double)slice.RawBytes / Size.KiB * steps.Cpu.MergedKibibyte.Nanoseconds);
            steps.Compress(slice.Codec, slice.RawBytes);
            slice.File.WriteStream(offset, (int)slice.Bytes, slice.Cause);
        }

        // Reading keeps pace with writing.
        while (Reads.Done < Reads.Total && (double)Reads.Done * Writes.Total <= (double)Writes.Done * Reads.Total)
        {
            ReadRound(steps);
        }

        double share = (double)(Reads.Done + Writes.Done - before) / total;
        steps.Compare(comparisons * share);
        steps.Compute(entries * share * steps.Cpu.MergedEntry.Nanoseconds);
        return true;
    }

    private void ReadRound(Steps steps)
    {
        for (int input = 0; input < ReadsTogether && Reads.Done < Reads.Total; input++)
        {
            steps.BeginShrunkenStream(Reads.NextFileBytes, ReadSize, ReadsTogether);
            (Transfer slice, long offset) = Reads.Take(steps.Slice);
            slice.File.ReadStream(offset, (int)slice.Bytes);
            steps.Decompress(slice.Codec, slice.RawBytes);
            if (ReadsTogether > 1)
            {
                Reads.Rotate();
            }
        }
    }
}
