using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>One file's pages in the operating system's cache.</summary>
internal sealed class CachedPages(Cache cache)
{
    private readonly long _firstId = cache.NewIds();
    private int[] _frames = [];

    /// <summary>Brings a range into the cache, and returns how many bytes of whole pages were not there.</summary>
    public int Fill(long offset, int length)
    {
        int end = (int)Size.Units(offset + length, Size.Page);
        int missing = 0;
        Arrays.Reserve(ref _frames, end);
        for (int page = (int)(offset / Size.Page); page < end; page++)
        {
            if (!cache.Touch(_frames[page], _firstId + page))
            {
                _frames[page] = cache.Add(_firstId + page, Size.Page);
                missing += Size.Page;
            }
        }

        return missing;
    }

    public void Drop(long length)
    {
        for (int page = 0; page < Math.Min(_frames.Length, Size.Units(length, Size.Page)); page++)
        {
            if (cache.Holds(_frames[page], _firstId + page))
            {
                cache.Remove(_frames[page]);
            }
        }
    }
}
