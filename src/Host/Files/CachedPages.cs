using System.Numerics;
using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Host.Files;

/// <summary>
/// One file's pages in the operating system's cache. Dirty ones go to <paramref name="writeBack"/> in runs of
/// neighbours.
/// </summary>
internal sealed class CachedPages(PageCache cache, Action<long, int> writeBack)
{
    // A run is written as one request, so it is no longer than the largest.
    private const int LongestRun = Size.StreamRequest / Size.Page;

    private const int BitsPerWord = 64;

    private readonly Cache _pages = cache.Pages;
    private readonly long _firstId = cache.Pages.NewIds();

    // The frames of a miniature's indexes and filters, by their offsets.
    private readonly Dictionary<long, int> _metadataFrames = [];
    private int[] _frames = [];
    private ulong[] _dirty = [];
    private int _sweep;

    public int DirtyPages { get; private set; }

    /// <summary>Whether the flusher has this file in its queue.</summary>
    public bool IsQueued { get; set; }

    /// <summary>Brings a range into the cache, and returns how many bytes of whole pages were not there.</summary>
    public int Fill(long offset, int length)
    {
        int missing = 0;
        int end = Reserve(offset + length);
        for (int page = PageAt(offset); page < end; page++)
        {
            bool wasMissing = Bring(page);
            if (wasMissing)
            {
                missing += Size.Page;
            }
        }

        return missing;
    }

    /// <summary>Brings in a miniature's whole index or filter, and returns whether it was there.</summary>
    public bool UseMetadata(long offset, int length)
    {
        ref int frame = ref CollectionsMarshal.GetValueRefOrAddDefault(_metadataFrames, offset, out _);
        return cache.Metadata.Use(ref frame, _firstId + offset, length);
    }

    /// <summary>Takes a write, and returns the bytes by which it was rounded up to whole pages.</summary>
    public int Write(long offset, int length)
    {
        int padding = 0;
        int end = Reserve(offset + length);
        for (int page = PageAt(offset); page < end; page++)
        {
            long pageStart = (long)page * Size.Page;
            long from = Math.Max(offset, pageStart);
            long to = Math.Min(offset + length, pageStart + Size.Page);
            int bytes = (int)(to - from);
            Bring(page);
            if (IsDirty(page))
            {
                cache.AbsorbedBytes += bytes;
            }
            else
            {
                padding += Size.Page - bytes;
                SetDirty(page, true);
            }
        }

        cache.Balance(this);
        return padding;
    }

    /// <summary>Takes a write that goes straight to the device, and so replaces whatever was dirty there.</summary>
    public void WriteThrough(long offset, int length)
    {
        int end = Reserve(offset + length);
        for (int page = PageAt(offset); page < end; page++)
        {
            Bring(page);
            Absorb(page);
        }
    }

    /// <summary>
    /// If a page is dirty, writes it and the dirty pages next to it as one request. Returns the bytes written.
    /// </summary>
    public int WriteBack(int page)
    {
        if (!IsDirty(page))
        {
            return 0;
        }

        int first = page;
        while (first > 0 && page - first < LongestRun - 1 && IsDirty(first - 1))
        {
            first--;
        }

        int end = first;
        while (end - first < LongestRun && IsDirty(end))
        {
            SetDirty(end, false);
            end++;
        }

        int bytes = (end - first) * Size.Page;
        writeBack((long)first * Size.Page, bytes);
        return bytes;
    }

    /// <summary>Writes the next dirty run of a sweep that goes round the file, and returns its bytes.</summary>
    public int WriteNext()
    {
        if (DirtyPages == 0)
        {
            return 0;
        }

        int ahead = _dirty.AsSpan(_sweep).IndexOfAnyExcept(0UL);
        int word = ahead >= 0 ? _sweep + ahead : _dirty.AsSpan().IndexOfAnyExcept(0UL);
        int page = (word * BitsPerWord) + BitOperations.TrailingZeroCount(_dirty[word]);
        int bytes = WriteBack(page);
        _sweep = _dirty[word] == 0 ? word + 1 : word;
        return bytes;
    }

    public void Drop(long length)
    {
        foreach ((long offset, int frame) in _metadataFrames)
        {
            cache.Metadata.Drop(frame, _firstId + offset);
        }

        _metadataFrames.Clear();
        long end = Math.Min(_frames.Length, Size.Units(length, Size.Page));
        for (int page = 0; page < end; page++)
        {
            if (_pages.Holds(_frames[page], _firstId + page))
            {
                Absorb(page);
                _pages.Remove(_frames[page]);
            }
        }
    }

    private static int PageAt(long offset) => (int)(offset / Size.Page);

    // Makes room for a file of this length, and returns its number of pages.
    private int Reserve(long length)
    {
        int pages = (int)Size.Units(length, Size.Page);
        Arrays.Reserve(ref _frames, pages);
        Arrays.Reserve(ref _dirty, (pages / BitsPerWord) + 1);
        return pages;
    }

    // Returns whether the page was missing.
    private bool Bring(int page)
    {
        bool isMissing = !_pages.Touch(_frames[page], _firstId + page);
        if (isMissing)
        {
            _frames[page] = cache.Add(this, page, _firstId + page);
        }

        cache.NoteUse(_frames[page], _firstId + page);
        return isMissing;
    }

    private void Absorb(int page)
    {
        if (IsDirty(page))
        {
            SetDirty(page, false);
            cache.AbsorbedBytes += Size.Page;
        }
    }

    private bool IsDirty(int page) => (_dirty[page / BitsPerWord] & (1UL << page)) != 0;

    private void SetDirty(int page, bool isDirty)
    {
        _dirty[page / BitsPerWord] ^= 1UL << page;
        DirtyPages += isDirty ? 1 : -1;
        cache.DirtyBytes += isDirty ? Size.Page : -Size.Page;
    }
}
