"""What Google Takeout, iCloud, Flickr and Facebook write beside the files that they export."""
