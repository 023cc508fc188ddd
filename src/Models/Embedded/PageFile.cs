using IndexSim.Core;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Embedded;

/// <summary>A file of equal pages, which are written in batches.</summary>
internal sealed class PageFile(StoreContext context, int pageSize)
{
    private readonly IFile _file = context.Files.Create();
    private readonly Steps _steps = context.Steps;
    private readonly List<RealPage> _batch = [];
    private readonly HashSet<int> _written = [];

    /// <summary>The pages in the file, free ones included.</summary>
    public int Length { get; set; }

    public void Read(int page) => _file.Read((long)page * pageSize, pageSize);

    /// <summary>Puts a page in the batch that <see cref="Write"/> will write.</summary>
    public void Queue(RealPage page) => _batch.Add(page);

    /// <summary>Writes the batch in file order and all at once, with neighbours in one request.</summary>
    public void Write(Cause cause)
    {
        _batch.Sort();
        _steps.Count(Counter.PageWrites, _batch.Count);
        _steps.BeginGroup();
        int first = 0;
        int count = 0;
        foreach (RealPage page in _batch)
        {
            int place = PlaceOf(page);
            if (place != first + count || count * pageSize >= Size.StreamRequest)
            {
                WriteRun(first, count, cause);
                (first, count) = (place, 0);
            }

            count++;
        }

        WriteRun(first, count, cause);
        _steps.EndGroup();
        _batch.Clear();
        _written.Clear();
    }

    /// <summary>Writes the start of a page. The operating system writes no less than one of its own pages.</summary>
    public void WriteStart(int page, Cause cause)
    {
        _steps.Count(Counter.PageWrites);
        _file.Write((long)page * pageSize, Math.Min(pageSize, Size.Page), cause);
    }

    /// <summary>Writes the whole file, as the load has left it.</summary>
    public void WriteLoad()
    {
        int pagesPerRequest = Size.StreamRequest / pageSize;
        for (int first = 0; first < Length; first += pagesPerRequest)
        {
            WriteRun(first, Math.Min(pagesPerRequest, Length - first), Cause.Checkpoint);
        }
    }

    public void Sync() => _file.Sync();

    // Twins share one place in a miniature's file, where the operating system's cache would merge their writes. All but
    // the first of a batch therefore go elsewhere.
    private int PlaceOf(RealPage page) =>
        _written.Add(page.Number) ? page.Number : (int)Hash.Below(Hash.Mix(page.Number, page.Twin), Length);

    private void WriteRun(int first, int count, Cause cause)
    {
        if (count > 0)
        {
            _file.Write((long)first * pageSize, count * pageSize, cause);
        }
    }
}
