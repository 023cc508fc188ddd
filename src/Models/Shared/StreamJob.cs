using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>The cost of a job that streams some files into others, played a slice at a time.</summary>
internal sealed class StreamJob
{
    public TransferList Reads { get; } = new();

    public TransferList Writes { get; } = new();

    public void Clear()
    {
        Reads.Clear();
        Writes.Clear();
    }

    /// <summary>
    /// Notes the next slice, with its share of the job's comparisons. Returns false if none was left.
    /// </summary>
    public bool PlaySlice(StoreContext context, double comparisons)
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
            (Transfer slice, long offset) = Writes.Take(steps.Slice);
            context.Space.Add(slice.Bytes);
            steps.Compress(slice.Codec, slice.RawBytes);
            slice.File.WriteStream(offset, (int)slice.Bytes, slice.Cause);
        }

        // Reading keeps pace with writing.
        while (Reads.Done < Reads.Total && (double)Reads.Done * Writes.Total <= (double)Writes.Done * Reads.Total)
        {
            (Transfer slice, long offset) = Reads.Take(steps.Slice);
            slice.File.ReadStream(offset, (int)slice.Bytes);
            steps.Decompress(slice.Codec, slice.RawBytes);
        }

        steps.Compare(comparisons * (Reads.Done + Writes.Done - before) / total);
        return true;
    }
}
